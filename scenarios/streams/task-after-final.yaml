description: Sends the whole Task again after the final status. A good client shows the answer once.
tags: [field]
section: "3.1.2"
expect: either
needs: [quirks, streaming]
exercises: fault
extends: streaming-only
faults:
  - events: {at: last, after: task}
