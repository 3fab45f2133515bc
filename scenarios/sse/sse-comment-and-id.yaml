description: Each event has a comment, a name and an id. A good client takes its data all the same.
tags: [field]
section: HTML Standard, 9.2.6
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
faults:
  - sse: {comments: true, fields: true}
