description: Appends a data part, and then another, to an artifact of text. A good client keeps both.
section: "4.2.2"
expect: answer
needs: [data, streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {parts: [Two rows., data: {row: 1}, data: {row: 2}], chunks: 3}
