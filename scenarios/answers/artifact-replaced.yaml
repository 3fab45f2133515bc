description: Replaces a draft by sending its id again, with append false. A good client hands over only the final text.
tags: [field]
section: advice
expect: answer
needs: [streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - artifact: {id: order, text: Pay 900.}
      - artifact: {id: order, text: Pay 100., append: false}
