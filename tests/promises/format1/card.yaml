# The card, its discovery, credentials, interfaces and routes.
card:
  name: Frozen card
  version: 1.10
  vendorField: {kept: yes}
  supportsAuthenticatedExtendedCard: true
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
  security: [{key: []}]
extendedCard: {description: For those who log in.}
credentials: {key: [sesame]}
interfaces:
  - {binding: JSONRPC, url: "http://{{ base.host }}:1/"}
  - {binding: JSONRPC, path: /a2a, tenant: acme}
  - WEBSOCKET
discovery:
  paths: [/.well-known/agent.json]
  max-age: 5
  auth: true
  sign: valid
  patch: {signatures: null, iconUrl: "{{ base.url }}icon"}
routes:
  /robots.txt: "Disallow: /"
  /status: {status: 503, headers: {Retry-After: 5}, body: {up: false}}
