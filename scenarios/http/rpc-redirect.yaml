description: Its URL redirects by 307, as a framework does for a closing slash. A good client repeats the POST there.
tags: [field]
section: RFC 9110, 15.4.8
expect: either
needs: [redirects, json-rpc]
exercises: card
extends: streaming-only
interfaces: [{binding: JSONRPC, path: /a2a, url: "{{ base.url }}old"}]
routes:
  /old: {status: 307, headers: {Location: "{{ base.url }}a2a"}}
