description: Offers only HTTP+JSON. A good client picks its binding from the card.
section: "8.3.2"
expect: either
needs: [http-json]
exercises: card
extends: streaming-only
interfaces: [HTTP+JSON]
