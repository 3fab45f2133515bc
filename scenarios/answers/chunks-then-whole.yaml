description: Streams chunks, and then the whole text in their place. A good client hands it over once.
tags: [field]
section: advice
expect: answer
needs: [streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - artifact: {id: a, text: Eleven herons left., chunks: 3, lastChunk: false}
      - artifact: {id: a, text: Eleven herons left., append: false}
