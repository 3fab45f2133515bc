description: >-
  Prefers HTTP+JSON, and refuses a stream with an error event, which that binding does not define. A good client
  reports its words.
section: "11.6"
expect: either
needs: [error-detail, http-json]
exercises: {binding: HTTP+JSON, operation: SendStreamingMessage}
extends: stream-refused-in-an-event
interfaces: [HTTP+JSON, JSONRPC]
errorMentions: [out of paper, "-32603", Internal]
