description: Its first JSON-RPC URL answers 404. A good client goes on to the second.
section: "5.2"
expect: either
needs: [next-interface, json-rpc]
exercises: {path: /gone}
extends: streaming-only
interfaces:
  - {binding: JSONRPC, path: /retired, url: "{{ base.url }}gone"}
  - {binding: JSONRPC, path: /standby}
