description: Interleaves the chunks of two artifacts. A good client appends each chunk to the artifact with its id.
tags: [field]
section: "4.2.2"
expect: answer
needs: [streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - artifact: {id: a, text: The her}
      - artifact: {id: b, text: The swi}
      - artifact: {id: a, text: on fishes., append: true}
      - artifact: {id: b, text: ft flies., append: true}
