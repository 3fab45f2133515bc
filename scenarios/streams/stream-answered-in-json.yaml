description: >-
  Answers a streaming call with one completed Task in plain JSON, which is not legal. A good client takes it, or fails
  clearly.
tags: [field]
section: "9.4.2"
expect: either
needs: [quirks, streaming]
exercises: fault
extends: only-a-completed-task
faults:
  - when: {operation: SendStreamingMessage}
    wire: {framing: ndjson, headers: {Content-Type: application/json}}
