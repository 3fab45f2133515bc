description: Its stream starts with a status update, and has no Task. A good client takes the ids from that.
tags: [field]
section: "3.1.2"
expect: either
needs: [quirks, streaming]
exercises: fault
extends: streaming-only
faults:
  - events: {at: task, omit: true}
