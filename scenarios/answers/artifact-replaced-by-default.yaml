description: >-
  Sends an artifact's id again and leaves append out, as ProtoJSON does for false. A good client replaces it.
tags: [field]
section: advice
expect: answer
needs: [streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - artifact: {id: order, text: Pay 900., lastChunk: false}
      - artifact: {id: order, text: Pay 100.}
