description: >-
  Streams chunks, and ends with the whole Task in place of a status, which 1.0 rules out. A good client has them once.
tags: [field]
section: "3.1.2"
expect: either
needs: [quirks, streaming]
exercises: fault
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {text: Eleven herons left at dawn., chunks: 2}
faults:
  - events: {at: last, omit: true, after: task}
