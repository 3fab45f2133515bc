description: Its 0.3 card names no transport, which then means JSON-RPC. A good client calls the card's url.
tags: [field]
section: A2A 0.3, 5.5
expect: answer
needs: [protocol-0.3, json-rpc]
exercises: card
extends: streaming-only
versions: ["0.3"]
interfaces: [JSONRPC]
discovery:
  patch: {preferredTransport: null, additionalInterfaces: null}
