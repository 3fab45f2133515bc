description: >-
  Speaks only 0.3, ends its stream early, and refuses polls. A good client calls tasks/resubscribe, and has each chunk
  once.
section: A2A 0.3, 7.9
expect: either
needs: [protocol-0.3, resubscribe, json-rpc]
exercises: fault
extends: no-polls-while-running
versions: ["0.3"]
interfaces: [JSONRPC]
