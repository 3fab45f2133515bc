description: Its card has null for every optional field and empty list. A good client reads null as absent.
tags: [field]
section: ProtoJSON, Presence and default values
expect: answer
needs: [protocol-1.0]
exercises: card
versions: ["1.0"]  # the JSON Schema of 0.3 allows no null
extends: streaming-only
faults:
  - when: {operation: GetAgentCard}
    json: nulls
