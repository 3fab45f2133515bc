description: Its first interface, HTTP+JSON, answers 404. A good client goes on to JSON-RPC.
section: "5.2"
expect: either
needs: [next-interface, http-json, json-rpc]
exercises: {path: /rest}
extends: streaming-only
interfaces: [HTTP+JSON, JSONRPC]
actual: {interfaces: [JSONRPC]}
