description: >-
  Sends a Task with no artifacts between two chunks, which is not legal. A good client keeps the chunks that it has.
tags: [field]
section: "3.1.2"
expect: either
needs: [quirks, streaming]
exercises: fault
extends: snapshot-mid-stream
faults:
  - when: {operation: SendStreamingMessage}
    patch: [{op: remove, path: /task/artifacts}, {op: remove, path: /artifacts}]
