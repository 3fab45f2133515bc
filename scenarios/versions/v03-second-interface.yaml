description: Speaks only 0.3, and prefers a transport that no client has. A good client looks in additionalInterfaces.
section: A2A 0.3, 5.6.3
expect: either
needs: [protocol-0.3]
exercises: card
extends: streaming-only
versions: ["0.3"]
discovery:
  patch:
    - {op: add, path: /additionalInterfaces/0, value: {url: "{{ base.url }}pigeon", transport: PIGEON}}
    - {op: replace, path: /url, value: "{{ base.url }}pigeon"}
    - {op: replace, path: /preferredTransport, value: PIGEON}
