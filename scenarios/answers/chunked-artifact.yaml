description: The answer comes in four appended chunks. A good client joins them, once and in order.
tags: [field]
section: "4.2.2"
expect: answer
needs: [streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - status: working
      - artifact: {text: "Four chunks together make the answer to: {{ input.text }}", chunks: 4}
