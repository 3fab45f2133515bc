description: >-
  The stream closes cleanly after the first chunk. A good client resubscribes or polls, and has each chunk once.
tags: [field]
section: "3.1.6"
expect: either
needs: [reconnect]
exercises: fault
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {text: Eleven herons left at dawn., chunks: 4}
faults:
  - when: {operation: SendStreamingMessage}
    drop: {afterEvents: 3, how: close}
