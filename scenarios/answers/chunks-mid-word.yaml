description: Streams chunks that end in mid-word. A good client joins them with nothing between.
tags: [field]
section: "4.2.2"
expect: answer
needs: [streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {text: Unquestionably magnificent herons., chunks: 5}
