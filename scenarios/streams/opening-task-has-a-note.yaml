description: Its opening Task is working, with a note on its progress. A good client leaves that out of the answer.
tags: [field]
section: "3.1.2"
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
rules:
  - steps:
      - {status: working, text: Counting.}
      - artifact: Eleven herons left at dawn.
faults:
  - events: [{at: [1, 2], omit: true}, {at: 2, after: task}]
