description: Its timestamps end in +00:00, as .NET writes them, which 1.0 rules out. A good client takes them.
tags: [field]
section: "5.6.1"
expect: either
needs: [quirks]
exercises: send
extends: streaming-only
faults:
  - events: {patch: [{op: replace, path: /status/timestamp, value: "2026-01-31T09:00:00.1234567+00:00"}]}
  - when: {operation: [SendMessage, GetTask]}
    patch:
      - {op: replace, path: /status/timestamp, value: "2026-01-31T09:00:00.1234567+00:00"}
      - {op: replace, path: /task/status/timestamp, value: "2026-01-31T09:00:00.1234567+00:00"}
