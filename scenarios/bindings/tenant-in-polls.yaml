description: Has a tenant, and returns early. A good client puts the tenant into its polls too.
section: "8.3.2"
expect: answer
needs: [polling, json-rpc, protocol-1.0]
exercises: send
extends: returns-early
interfaces: [{binding: JSONRPC, tenant: acme}]
