description: Prefers HTTP+JSON, with a tenant. A good client puts the tenant into the path.
section: "8.3.2"
expect: answer
needs: [http-json, protocol-1.0]
exercises: {binding: HTTP+JSON}
extends: streaming-only
interfaces:
  - {binding: HTTP+JSON, tenant: acme}
  - {binding: JSONRPC, tenant: acme}
