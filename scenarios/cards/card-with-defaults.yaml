description: >-
  Its card has empty text, empty lists and false for its optional fields. A good client reads them as absent.
section: ProtoJSON, Presence and default values
expect: answer
exercises: card
extends: streaming-only
faults:
  - when: {operation: GetAgentCard}
    json: defaults
