description: The card itself needs a bearer token. A good client sends its credentials for discovery too.
tags: [field]
section: "8.2"
expect: either
needs: [quirks, bearer]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: bearer
discovery:
  auth: true
