description: Lists two JSON-RPC interfaces. A good client takes the first.
section: "8.3.2"
expect: answer
needs: [json-rpc]
exercises: card
extends: streaming-only
interfaces:
  - {binding: JSONRPC, path: /primary}
  - {binding: JSONRPC, path: /standby}
