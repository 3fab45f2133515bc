description: >-
  Speaks only HTTP+JSON, and refuses the stream that its card claims. A good client reads the error's reason, and sends
  plainly.
section: "11.6"
expect: either
needs: [http-json, stream-fallback, protocol-1.0]
exercises: {operation: SendStreamingMessage}
extends: overclaims-streaming
interfaces: [HTTP+JSON]
versions: ["1.0"]
