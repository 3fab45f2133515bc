description: >-
  Streams statuses, and has its answer only in a second Task, which 1.0 rules out. A good client takes it from there.
tags: [field]
section: "3.1.2"
expect: either
needs: [quirks, streaming]
exercises: fault
extends: streaming-only
faults:
  - events: [{at: [artifact, last], omit: true}, {at: last, after: task}]
