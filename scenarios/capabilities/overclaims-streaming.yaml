description: >-
  Declares streaming, but answers it with HTTP 200 and a plain JSON-RPC error (-32004).
  A good client falls back to a plain send.
tags: [field]
section: "3.3.4"
expect: either
needs: [stream-fallback]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
actual:
  capabilities: {streaming: false}
