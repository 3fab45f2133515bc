description: Its interfaces name a tenant. A good client puts it in every request.
section: "8.3.2"
expect: answer
needs: [protocol-1.0]
exercises: card
extends: streaming-only
interfaces:
  - {binding: JSONRPC, tenant: acme}
  - {binding: HTTP+JSON, tenant: acme}
