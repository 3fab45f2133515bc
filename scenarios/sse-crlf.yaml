description: Lines end in CRLF, split across writes. A good client waits for the whole line end.
tags: [field]
expect: answer
exercises: fault
extends: streaming-only
faults:
  - sse: {newline: crlf, chunkBytes: 1}
