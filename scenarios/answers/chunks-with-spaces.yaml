description: Its chunks start with white space, end with it, or are nothing else. A good client trims no chunk.
section: "4.2.2"
expect: answer
needs: [streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {parts: ["Eleven ", herons, " left", " ", at, "\n\n", dawn.], chunks: 7}
