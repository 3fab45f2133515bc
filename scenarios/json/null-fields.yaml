description: Writes null for every optional field that it has no value for. A good client reads null as absent.
tags: [field]
section: ProtoJSON, Presence and default values
expect: answer
needs: [protocol-1.0]
exercises: send
versions: ["1.0"]  # the JSON Schema of 0.3 allows no null
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {text: Eleven herons left at dawn., chunks: 2}
faults:
  - json: nulls
