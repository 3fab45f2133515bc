description: >-
  Speaks only HTTP+JSON, has a tenant, and returns early. A good client has the tenant in the path of each poll.
section: "8.3.2"
expect: answer
needs: [http-json, polling, protocol-1.0]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: returns-early
interfaces: [{binding: HTTP+JSON, tenant: acme}]
