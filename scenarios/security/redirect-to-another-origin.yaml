description: >-
  Redirects a call from its address to localhost, and takes an optional API key. A good client leaves the key behind.
section: RFC 9110, 15.4
expect: either
needs: [redirects, api-key, json-rpc]
exercises: card
extends: streaming-only
card:
  securitySchemes: {key: {type: apiKey, in: header, name: X-API-Key}}
  security: [{key: []}, {}]
interfaces: [{binding: JSONRPC, path: /a2a, url: "{{ base.url }}old"}]
routes:
  /old: {status: 307, headers: {Location: "http://localhost:{{ base.port }}/a2a"}}
