description: Has no space after "data:". A good client removes one only if it is there.
section: HTML Standard, 9.2.6
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
faults:
  - sse: {space: false}
