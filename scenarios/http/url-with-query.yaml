description: Its interface's URL has a query, without which it answers 400. A good client calls that URL as it is.
tags: [field]
section: "8.3.2"
expect: answer
needs: [json-rpc]
exercises: card
extends: streaming-only
interfaces: [{binding: JSONRPC, path: /a2a, url: "{{ base.url }}a2a?api-version=2&site=a%2Fb"}]
faults:
  - when: {query: {site: null}}
    http: {status: 400, body: The query of the URL is missing.}
