description: Its timestamps have no decimals, and so are all equal. A good client goes by the order of the events.
section: "5.6.1"
expect: answer
exercises: send
extends: streaming-only
faults:
  - events: {patch: [{op: replace, path: /status/timestamp, value: "2026-01-31T09:00:00Z"}]}
  - when: {operation: [SendMessage, GetTask]}
    patch:
      - {op: replace, path: /status/timestamp, value: "2026-01-31T09:00:00Z"}
      - {op: replace, path: /task/status/timestamp, value: "2026-01-31T09:00:00Z"}
