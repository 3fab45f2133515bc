description: Keep-alive comments come between and inside events. A good client skips them.
tags: [field]
section: HTML Standard, 9.2.6
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
faults:
  - sse: {comments: true}
