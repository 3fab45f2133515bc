description: Prefers HTTP+JSON, and refuses with a google.rpc.Status. A good client reports the status or the words.
section: "11.6"
expect: failure
needs: [error-detail, http-json]
exercises: {binding: HTTP+JSON}
extends: emissar
interfaces: [HTTP+JSON, JSONRPC]
errorMentions: [out of paper, "400", "-32602", InvalidParams, Invalid param, INVALID_ARGUMENT]
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    error: {code: InvalidParams, message: The agent is out of paper.}
