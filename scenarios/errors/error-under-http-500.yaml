description: Sends its JSON-RPC error under HTTP 500. A good client reports the status, the code or the words.
section: "3.3.2"
expect: failure
needs: [error-detail]
exercises: fault
extends: emissar
errorMentions: [out of paper, "-32603", "500"]
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    http:
      status: 500
      body: {jsonrpc: "2.0", id: "{{ call.id }}", error: {code: -32603, message: The agent is out of paper.}}
