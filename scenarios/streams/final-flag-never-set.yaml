description: Its completed status has final false, which is not legal. A good client goes by the state.
tags: [field]
section: A2A 0.3, 7.2.2
expect: either
needs: [quirks, protocol-0.3, streaming, json-rpc]
exercises: fault
extends: streaming-only
versions: ["0.3"]
interfaces: [JSONRPC]
faults:
  - events: {at: last, patch: {final: false}}
