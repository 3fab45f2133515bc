description: >-
  Sends the whole Task again between two chunks, which is not legal. A good client takes it in place of what it has.
tags: [field]
section: "3.1.2"
expect: either
needs: [quirks, streaming]
exercises: fault
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {text: Eleven herons left at dawn., chunks: 3}
faults:
  - events: {at: 4, after: task}
