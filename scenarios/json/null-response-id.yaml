description: Each reply has a null id, which is not legal. A good client takes the result, or fails clearly.
tags: [field]
section: JSON-RPC 2.0, 5
expect: either
needs: [quirks, json-rpc]
exercises: fault
extends: streaming-only
faults:
  - wire: {envelope: {id: null}}
