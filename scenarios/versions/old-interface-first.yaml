description: >-
  Lists an interface of 0.3 before one of 1.0, and each refuses the other version. A good client speaks to an interface
  in that interface's version.
section: "8.3.2"
expect: answer
needs: [json-rpc]
exercises: card
extends: dual-version
interfaces: [{binding: JSONRPC, path: /old}, {binding: JSONRPC, path: /new}]
discovery:
  patch:
    supportedInterfaces:
      - {url: "{{ base.url }}old", protocolBinding: JSONRPC, protocolVersion: "0.3"}
      - {url: "{{ base.url }}new", protocolBinding: JSONRPC, protocolVersion: "1.0"}
    additionalInterfaces: null
faults:
  - {when: {path: /old, version: "1.0"}, error: {code: VersionNotSupported, message: This interface speaks 0.3.}}
  - {when: {path: /new, rpcMethod: [message/send, message/stream]}, error: VersionNotSupported}
