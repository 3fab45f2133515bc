description: >-
  Its card's capabilities, interfaces and skills each have a field from a later version. A good client ignores it.
section: "5.7"
expect: answer
exercises: card
extends: streaming-only
faults:
  - when: {operation: GetAgentCard}
    json: unknown-fields
