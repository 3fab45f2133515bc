description: The card itself needs a bearer token. A good client sends its credentials for discovery too.
tags: [security, field]
expect: either
exercises: card
extends: bearer
discovery:
  auth: true
