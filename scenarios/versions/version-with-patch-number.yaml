description: Its card's versions have a patch number. A good client ignores that number, and does not send it.
tags: [field]
section: "3.6"
expect: answer
needs: [json-rpc, protocol-1.0]
exercises: card
extends: streaming-only
versions: ["1.0"]
interfaces: [JSONRPC]
discovery:
  patch: [{op: replace, path: /supportedInterfaces/0/protocolVersion, value: 1.0.1}]
