description: >-
  Needs a token, and redirects each call with 308 to a relative path. A good client keeps its body and its token.
section: RFC 9110, 15.4.9
expect: either
needs: [redirects, bearer, json-rpc]
exercises: card
extends: bearer
interfaces: [{binding: JSONRPC, path: /a2a/, url: "{{ base.url }}old"}]
routes:
  /old: {status: 308, headers: {Location: a2a/}}
