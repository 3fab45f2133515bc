description: >-
  Sends its JSON-RPC error under HTTP 400. A good client reads the body, and reports the agent's code or words.
tags: [field]
section: advice
expect: either
needs: [error-detail, json-rpc]
exercises: fault
extends: emissar
interfaces: [JSONRPC]
errorMentions: [out of paper, "-32602", InvalidParams, Invalid param]
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    http:
      status: 400
      body: {jsonrpc: "2.0", id: "{{ call.id }}", error: {code: -32602, message: The agent is out of paper.}}
