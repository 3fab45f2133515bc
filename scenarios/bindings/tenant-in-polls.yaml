description: Has a tenant, and returns early. A good client puts the tenant into its polls too.
tags: [bindings]
section: "8.3.2"
expect: either
exercises: send
extends: returns-early
interfaces: [{binding: JSONRPC, tenant: acme}]
