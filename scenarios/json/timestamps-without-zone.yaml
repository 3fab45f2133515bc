description: >-
  Its timestamps have no zone, as Python's own local times have, which 1.0 rules out. A good client takes them.
tags: [field]
section: "5.6.1"
expect: either
needs: [quirks]
exercises: send
extends: streaming-only
faults:
  - patch:
      - {op: replace, path: /task/status/timestamp, value: &local "2026-01-31T09:00:00.123456"}
      - {op: replace, path: /statusUpdate/status/timestamp, value: *local}
      - {op: replace, path: /status/timestamp, value: *local}
