description: Its first interface, JSON-RPC, answers 404. A good client goes on to the second.
section: "5.2"
expect: either
needs: [next-interface, http-json, json-rpc]
exercises: {path: /}
extends: streaming-only
actual:
  interfaces: [HTTP+JSON]
