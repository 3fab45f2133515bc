description: >-
  Has a null error beside each result, as JSON-RPC 1.0 did and 2.0 rules out. A good client takes the result.
tags: [field]
section: JSON-RPC 2.0, 5
expect: either
needs: [quirks, json-rpc]
exercises: fault
extends: streaming-only
faults:
  - wire: {envelope: [{op: add, path: /error, value: null}]}
