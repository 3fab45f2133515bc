description: Its task has no contextId, which 1.0 leaves optional. A good client needs none for one message.
section: advice
expect: answer
needs: [protocol-1.0]
exercises: send
extends: emissar
versions: ["1.0"]
faults:
  - patch: [{op: remove, path: /task/contextId}, {op: remove, path: /contextId}]
