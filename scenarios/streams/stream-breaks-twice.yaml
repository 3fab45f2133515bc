description: >-
  The stream breaks, and so does the first subscription. A good client tries again or polls, and has each chunk once.
section: "3.1.6"
expect: either
needs: [reconnect]
exercises: fault
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {text: Eleven herons left at dawn., chunks: 5}
faults:
  - when: {operation: SendStreamingMessage}
    drop: {afterEvents: 3, how: cut}
  - when: {operation: SubscribeToTask}
    times: 1
    drop: {afterEvents: 2, how: cut}
