description: >-
  Sends an error after the first chunk, in an event named error as the JS server does. A good client polls, or reports
  it.
tags: [field]
section: "9.5"
expect: either
needs: [reconnect]
exercises: fault
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {text: Eleven herons left at dawn., chunks: 3}
faults:
  - when: {operation: SendStreamingMessage}
    error: {code: Internal, afterEvents: 3}
  - when: {operation: SendStreamingMessage}
    sse: {fields: true}
