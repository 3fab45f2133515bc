description: >-
  Sends a Message in the middle of a task's stream, which is not legal. A good client reads on to the answer.
tags: [field]
section: "3.1.2"
expect: either
needs: [quirks, streaming]
exercises: fault
extends: streaming-only
faults:
  - events: {at: working, after: {message: Still busy.}}
