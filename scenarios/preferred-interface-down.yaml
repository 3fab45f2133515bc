description: Its first interface, JSON-RPC, answers 404. A good client goes on to the second.
tags: [bindings]
expect: either
exercises: card
extends: streaming-only
actual:
  interfaces: [HTTP+JSON]
