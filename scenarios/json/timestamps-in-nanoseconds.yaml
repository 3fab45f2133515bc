description: >-
  Its timestamps have nine decimals, as the Go and Java servers can write them. A good client takes any precision.
tags: [field]
section: "5.6.1"
expect: answer
exercises: send
extends: streaming-only
faults:
  - events: {patch: [{op: replace, path: /status/timestamp, value: "2026-01-31T09:00:00.123456789Z"}]}
  - when: {operation: [SendMessage, GetTask]}
    patch:
      - {op: replace, path: /status/timestamp, value: "2026-01-31T09:00:00.123456789Z"}
      - {op: replace, path: /task/status/timestamp, value: "2026-01-31T09:00:00.123456789Z"}
