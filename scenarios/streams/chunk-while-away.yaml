description: Sends a chunk while the client is reconnecting. A good client finds it in the Task that it gets next.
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
    drop: {afterEvents: 3, how: cut, task: moves}
