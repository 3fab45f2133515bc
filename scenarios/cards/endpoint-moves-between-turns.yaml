description: Moves its endpoint after the first task, and its card says so. A good client goes by the new card.
section: "8.6.2"
expect: either
needs: [card-refresh, json-rpc, context]
exercises: {path: /v2}
extends: emissar
actual: {inputModes: ["*/*"]}
turns: [Name a bird, And another]
discovery: {maxAge: 0}
interfaces: [{binding: JSONRPC, path: /v1}]
faults:
  # The first message arms the move, and the next fetch of the card meets it.
  - when: {operation: [SendMessage, SendStreamingMessage]}
    switch:
      <<: &before {extends: emissar, actual: {inputModes: ["*/*"]}, interfaces: [{binding: JSONRPC, path: /v1}]}
      faults: [{when: {operation: GetAgentCard}, switch: {<<: *before, interfaces: [{binding: JSONRPC, path: /v2}]}}]
