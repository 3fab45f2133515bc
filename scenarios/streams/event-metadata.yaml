description: Puts metadata on its events. A good client passes it on, and does not take it for content.
tags: [field]
section: "4.2"
expect: answer
needs: [streaming]
exercises: {operation: SendStreamingMessage}
extends: streaming-only
rules:
  - steps:
      - {status: working, eventMetadata: {progress: 0.5}}
      - {artifact: {}, eventMetadata: {usage: {tokens: 12}}}
