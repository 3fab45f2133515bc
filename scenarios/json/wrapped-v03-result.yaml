description: Wraps a 0.3 result in "task" as 1.0 does, which is not legal. A good client unwraps it, or fails clearly.
tags: [field]
section: A2A 0.3, 7.1
expect: either
needs: [quirks, protocol-0.3, json-rpc]
exercises: fault
extends: emissar
versions: ["0.3"]
interfaces: [JSONRPC]
faults:
  - when: {operation: [SendMessage, GetTask]}
    wire:
      envelope:
        - {op: move, from: /result, path: /task}
        - {op: add, path: /result, value: {}}
        - {op: move, from: /task, path: /result/task}
