description: Its first chunk appends to an artifact that does not exist, which is not legal. A good client starts one.
tags: [field]
section: "4.2.2"
expect: either
needs: [quirks, streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {text: Eleven herons left at dawn., chunks: 3, append: true}
