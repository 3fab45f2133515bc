description: Moves its endpoint after the first task, and its card says so. A good client goes by the new card.
section: "8.6.2"
expect: either
needs: [card-refresh, json-rpc]
exercises: send
extends: emissar
actual: {inputModes: ["*/*"]}
turns: [Name a bird, And another]
discovery: {maxAge: 0}
interfaces: [{binding: JSONRPC, path: /v1}]
faults:
  - when: {operation: GetAgentCard}
    skip: 1
    switch: {extends: emissar, actual: {inputModes: ["*/*"]}, interfaces: [{binding: JSONRPC, path: /v2}]}
