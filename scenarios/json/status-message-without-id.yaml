description: Its status messages have no messageId, which is not legal. A good client needs none.
tags: [field]
section: "4.1.4"
expect: either
needs: [quirks]
exercises: fault
extends: answer-in-status
faults:
  - patch:
      - {op: remove, path: /status/message/messageId}
      - {op: remove, path: /task/status/message/messageId}
      - {op: remove, path: /statusUpdate/status/message/messageId}
