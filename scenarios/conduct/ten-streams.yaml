description: Streams ten answers. A good client closes each stream, or uses its connection again.
section: RFC 9112, 9.4
expect: either
needs: [connection-reuse, streaming, context]
conduct: connection-reuse
exercises: {operation: SendStreamingMessage}
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [One, Two, Three, Four, Five, Six, Seven, Eight, Nine, Ten]
