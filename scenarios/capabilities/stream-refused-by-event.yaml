description: Its card claims streaming, which it refuses in an event, as servers of 0.3 do. A good client sends plainly.
tags: [field]
section: "3.3.4"
expect: either
needs: [stream-fallback]
exercises: fault
extends: streaming-only
faults:
  - when: {operation: SendStreamingMessage}
    error: {code: UnsupportedOperation, message: Streaming is not supported., as: event}
