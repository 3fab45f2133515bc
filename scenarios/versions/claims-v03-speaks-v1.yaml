description: The card says 0.3, but only 1.0 methods exist (-32601). A good client tries 1.0, or fails clearly.
tags: [field]
section: "3.6.3"
expect: either
needs: [version-fallback]
exercises: {rpcMethod: [message/send, message/stream]}
extends: streaming-only
versions: ["0.3"]
actual:
  versions: ["1.0"]
