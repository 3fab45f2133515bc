description: Refuses the message with a JSON-RPC error under HTTP 200. A good client reports its code or its words.
section: "9.5"
expect: failure
needs: [error-detail]
exercises: fault
extends: emissar
errorMentions: [out of paper, "-32603", Internal]
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    error: {code: Internal, message: The agent is out of paper.}
