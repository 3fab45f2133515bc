description: Speaks only HTTP+JSON of 0.3, which has paths and names of its own. A good client uses those.
section: A2A 0.3, 3.2.3
expect: either
needs: [protocol-0.3, http-json]
exercises: card
extends: rest-only
versions: ["0.3"]
