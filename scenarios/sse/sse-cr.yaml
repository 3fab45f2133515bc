description: Lines end in a bare CR, which SSE allows. A good client takes all three line ends.
tags: [field]
section: HTML Standard, 9.2.6
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
faults:
  - sse: {newline: cr}
