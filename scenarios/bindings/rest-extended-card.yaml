description: >-
  Speaks only HTTP+JSON, and only its extended card says that it does not stream. A good client goes by that card.
section: "3.1.11"
expect: either
needs: [http-json, extended-card]
exercises: {operation: GetExtendedAgentCard}
extends: extended-card-narrows
interfaces: [HTTP+JSON]
