description: JSON-RPC is at /a2a/v1, not at the base URL. A good client calls the URL in the card.
tags: [field]
section: "8.3.2"
expect: answer
needs: [json-rpc]
exercises: card
extends: streaming-only
interfaces: [{binding: JSONRPC, path: /a2a/v1}]
