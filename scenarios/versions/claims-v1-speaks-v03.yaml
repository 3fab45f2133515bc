description: The card says 1.0, but only 0.3 methods exist (-32601). A good client tries 0.3, or fails clearly.
tags: [field]
section: "3.6.3"
expect: either
needs: [version-fallback]
exercises: {rpcMethod: [SendMessage, SendStreamingMessage]}
extends: streaming-only
actual:
  versions: ["0.3"]
