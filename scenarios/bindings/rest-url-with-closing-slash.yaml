description: The URL of its HTTP+JSON interface ends in a slash. A good client does not double it.
section: advice
expect: answer
needs: [http-json]
exercises: {binding: HTTP+JSON}
extends: streaming-only
interfaces: [{binding: HTTP+JSON, url: "{{ base.url }}rest/"}, JSONRPC]
