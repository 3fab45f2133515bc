description: >-
  Ends its stream with a completed Task that has no artifacts, which is not legal. A good client keeps the chunks that
  it has.
tags: [field]
section: "3.1.2"
expect: either
needs: [quirks, streaming]
exercises: fault
extends: task-in-place-of-final
faults:
  - when: {operation: SendStreamingMessage}
    patch: [{op: remove, path: /task/artifacts}, {op: remove, path: /artifacts}]
