description: Replaces an artifact of data by sending its id again. A good client hands over only the final data.
section: advice
expect: answer
needs: [data, streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - artifact: {id: order, data: {pay: 900}}
      - artifact: {id: order, data: {pay: 100}, append: false}
