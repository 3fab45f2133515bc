description: Its first, a middle and its last chunk have an empty text. A good client reads on, and adds nothing.
section: "4.2.2"
expect: answer
needs: [streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {parts: ["", Eleven her, "", ons., ""], chunks: 5}
