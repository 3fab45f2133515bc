description: Its interface's URL ends in a slash, without which it answers 404. A good client calls that URL as it is.
tags: [field]
section: "8.3.2"
expect: answer
needs: [json-rpc]
exercises: card
extends: streaming-only
interfaces: [{binding: JSONRPC, path: /a2a/}]
faults:
  - when: {path: "/a2[a]"}
    http: 404
