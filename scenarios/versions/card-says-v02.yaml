description: >-
  Its card says protocol 0.2.6, as older SDKs write it, and it speaks the methods of 0.3. A good client tries them.
tags: [field]
section: A2A 0.3, 5.5
expect: either
needs: [quirks, protocol-0.3, json-rpc]
exercises: card
extends: streaming-only
versions: ["0.3"]
interfaces: [JSONRPC]
discovery:
  patch: {protocolVersion: 0.2.6}
