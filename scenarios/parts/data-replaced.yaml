description: Replaces an artifact of data by sending its id again. A good client hands over only the final data.
tags: [parts]
section: "4.2.2"
expect: answer
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - artifact: {id: order, data: {pay: 900}}
      - artifact: {id: order, data: {pay: 100}, append: false}
