description: Ends its artifact with a chunk that has no part, which 1.0 rules out. A good client adds nothing.
tags: [field]
section: "4.1.7"
expect: either
needs: [quirks, streaming]
exercises: fault
extends: streaming-only
rules:
  - steps:
      - artifact: {id: answer, text: Eleven herons left at dawn., chunks: 2}
      - artifact: {id: answer, append: true, text: ""}
faults:
  - events: {at: 4, patch: {artifact: {parts: []}}}
