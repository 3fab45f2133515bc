description: Marks no chunk as the last, and just completes. A good client hands over what it has by then.
section: "4.2.2"
expect: answer
needs: [streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {text: Eleven herons left at dawn., chunks: 3, lastChunk: false}
