description: The stream closes cleanly while the task is working. A good client resubscribes or polls.
tags: [field]
section: "3.1.6"
expect: either
needs: [reconnect]
exercises: fault
extends: streaming-only
faults:
  - when: {operation: SendStreamingMessage}
    drop: {afterEvents: 2, how: close}
