description: >-
  Speaks only 0.3, and works on while the user gives up. A good client sends tasks/cancel, and reports the state.
section: A2A 0.3, 7.4
expect: either
needs: [protocol-0.3, cancel, json-rpc]
exercises: send
extends: user-cancels
versions: ["0.3"]
interfaces: [JSONRPC]
turns: [{text: Write a long report, cancelAfter: 500ms}]
