description: Its opening Task already holds the first chunk. A good client appends the rest to that.
section: "3.1.2"
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {text: Eleven herons left at dawn., chunks: 3}
faults:
  - events: [{at: [1, 2, 3], omit: true}, {at: 3, after: task}]
