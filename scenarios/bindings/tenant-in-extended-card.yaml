description: Has a tenant and an extended card. A good client names the tenant in that call too.
section: "8.3.2"
expect: answer
needs: [extended-card, protocol-1.0]
exercises: {operation: GetExtendedAgentCard}
extends: extended-card
interfaces: [{binding: JSONRPC, tenant: acme}, {binding: HTTP+JSON, tenant: acme}]
