description: Goes from submitted to its artifact and its end, and is never working. A good client needs no such status.
section: "4.1.3"
expect: answer
needs: [streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - artifact: Eleven herons left at dawn.
