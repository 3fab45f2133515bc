description: Lines end in CRLF, split across writes. A good client waits for the whole line end.
tags: [field]
section: HTML Standard, 9.2.6
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
faults:
  - sse: {newline: crlf, chunkBytes: 1}
