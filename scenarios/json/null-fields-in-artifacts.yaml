description: Writes null for the optional fields of its artifacts and updates. A good client reads null as absent.
tags: [field]
section: ProtoJSON, Presence and default values
expect: answer
needs: [files, data, protocol-1.0]
exercises: send
versions: ["1.0"]  # the JSON Schema of 0.3 allows no null
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {parts: [Eleven herons., {raw: AAEC/w==}, data: {count: 11}], chunks: 3}
faults:
  - json: nulls
