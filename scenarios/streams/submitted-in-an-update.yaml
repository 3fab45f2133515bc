description: Streams a status update for submitted, after its opening Task. A good client takes it for progress.
tags: [field]
section: "4.2.1"
expect: answer
needs: [streaming]
exercises: {operation: SendStreamingMessage}
extends: streaming-only
rules:
  - steps: [submitted, working, artifact]
