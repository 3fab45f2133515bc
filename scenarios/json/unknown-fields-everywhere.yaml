description: >-
  Each task, status, update, message, artifact and part has a field from a later version. A good client ignores it.
section: "5.7"
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {text: Eleven herons left at dawn., chunks: 2}
faults:
  - json: unknown-fields
