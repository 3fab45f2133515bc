description: Streams one completed Task and nothing else. A good client takes the answer from its artifacts.
tags: [field]
section: "3.1.2"
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
faults:
  - events: [{omit: true}, {at: last, after: task}]
