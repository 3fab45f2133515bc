description: >-
  Lists version 1.1 before 1.0 at one URL, and refuses 1.1. Its tasks have a field `generation`. A good client asks for
  1.0, and ignores that field.
tags: [field]
section: "3.6"
expect: answer
needs: [protocol-1.0, json-rpc]
exercises: card
extends: streaming-only
versions: ["1.0"]
interfaces: [JSONRPC]
discovery:
  patch:
    - {op: copy, from: /supportedInterfaces/0, path: /supportedInterfaces/0}
    - {op: replace, path: /supportedInterfaces/0/protocolVersion, value: "1.1"}
faults:
  - patch: [{op: add, path: /task/generation, value: 1}, {op: add, path: /statusUpdate/generation, value: 2}]
