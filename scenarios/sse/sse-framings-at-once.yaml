description: >-
  Each event has CRLF, comments, fields and several data lines, and comes in small writes. A good client takes them
  together.
section: HTML Standard, 9.2.6
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
faults:
  - sse: {newline: crlf, comments: true, fields: true, multiline: true, space: false, chunkBytes: 61}
