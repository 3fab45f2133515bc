description: Its first interface is for protocol 2.0. A good client takes the one for a version that it speaks.
section: "3.6"
expect: answer
needs: [protocol-1.0]
exercises: card
extends: streaming-only
versions: ["1.0"]
discovery:
  patch:
    - op: add
      path: /supportedInterfaces/0
      value: {url: "{{ base.url }}v2", protocolBinding: JSONRPC, protocolVersion: "2.0"}
