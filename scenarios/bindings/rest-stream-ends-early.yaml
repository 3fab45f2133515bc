description: >-
  Prefers HTTP+JSON, and its stream closes after a chunk. A good client resubscribes or polls over that binding.
section: "11.3.2"
expect: either
needs: [reconnect, http-json]
exercises: {binding: HTTP+JSON, operation: SendStreamingMessage}
extends: stream-ends-mid-answer
interfaces: [HTTP+JSON, JSONRPC]
