description: Its statuses have no timestamp. A good client needs none.
section: "4.1.2"
expect: answer
exercises: send
extends: streaming-only
faults:
  - events: {patch: [{op: remove, path: /status/timestamp}]}
  - when: {operation: [SendMessage, GetTask]}
    patch:
      - {op: remove, path: /status/timestamp}
      - {op: remove, path: /task/status/timestamp}
