description: Its reply has a null result, which is not legal. A good client reports a failure, and not an empty answer.
section: advice
expect: failure
exercises: fault
extends: emissar
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    http: {body: {jsonrpc: "2.0", id: "{{ call.id }}", result: null}}
