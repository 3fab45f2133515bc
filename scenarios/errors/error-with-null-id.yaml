description: >-
  Its error has a null id, as when a server could not read the request. A good client still reports the cause.
section: JSON-RPC 2.0, 5
expect: either
needs: [quirks, error-detail]
exercises: fault
extends: emissar
errorMentions: [out of paper, "-32600", InvalidRequest, Invalid request, INVALID_ARGUMENT]
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    error: {code: InvalidRequest, message: The agent is out of paper.}
  - wire: {envelope: {id: null}}
