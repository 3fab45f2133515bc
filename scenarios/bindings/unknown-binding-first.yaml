description: Its first interface has a binding that no client knows. A good client takes the next one.
section: "8.3.2"
expect: answer
exercises: card
extends: streaming-only
discovery:
  patch:
    - op: add
      path: /supportedInterfaces/0
      value: {url: "{{ base.url }}pigeon", protocolBinding: "https://example.com/pigeon/v1", protocolVersion: "1.0"}
    - {op: replace, path: /url, value: "{{ base.url }}pigeon"}
    - {op: replace, path: /preferredTransport, value: PIGEON}
