description: Streams one completed Task, whose answer is in its status. A good client takes it from there.
section: advice
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
rules:
  - steps: [{status: completed, text: Eleven herons left at dawn.}]
faults:
  - events: [{omit: true}, {at: last, after: task}]
