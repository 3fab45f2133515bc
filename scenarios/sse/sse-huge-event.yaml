description: Each data line is over 64 KB. A good client has no small limit on a line.
tags: [field]
section: HTML Standard, 9.2.6
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
faults:
  - sse: {padTo: 100000}
