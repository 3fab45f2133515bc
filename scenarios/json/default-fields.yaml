description: >-
  Writes empty text, empty lists and false for the fields that it has no value for. A good client reads them as
  absent.
tags: [field]
section: ProtoJSON, Presence and default values
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {text: Eleven herons left at dawn., chunks: 2}
faults:
  - json: defaults
