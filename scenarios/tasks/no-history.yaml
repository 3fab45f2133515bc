description: Its tasks have no history. A good client does not rely on one.
tags: [capabilities]
section: "3.7"
expect: answer
needs: [json-rpc]
exercises: send
extends: emissar
interfaces: [JSONRPC]
faults:
  - when: {operation: SendMessage, version: "1.0"}
    patch: {task: {history: null}}
  - when: {operation: [SendMessage, GetTask]}
    patch: {history: null}
