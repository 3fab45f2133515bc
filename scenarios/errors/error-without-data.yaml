description: Its error has only a code and a message. A good client reports them, and needs no details.
section: JSON-RPC 2.0, 5.1
expect: failure
needs: [error-detail]
exercises: fault
extends: emissar
errorMentions: [out of paper, "-32602", InvalidParams, Invalid param, INVALID_ARGUMENT]
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    error: {code: InvalidParams, message: The agent is out of paper.}
  - wire: {envelope: [{op: remove, path: /error/data}]}
