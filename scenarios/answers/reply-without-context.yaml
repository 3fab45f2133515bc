description: >-
  Answers with a Message that has no contextId, which 1.0 rules out. A good client needs none for one message.
tags: [field]
section: "4.1.4"
expect: either
needs: [quirks]
exercises: send
extends: streaming-only
rules:
  - reply: Eleven herons left at dawn.
faults:
  - patch: [{op: remove, path: /message/contextId}, {op: remove, path: /contextId}]
