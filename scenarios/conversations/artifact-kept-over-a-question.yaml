description: >-
  Asks between two artifacts, and its second stream has no opening Task. A good client keeps the first artifact.
tags: [field]
section: advice
expect: either
needs: [quirks, questions, streaming]
exercises: {operation: SendStreamingMessage}
extends: question-after-artifact
turns: [Plan a trip, "Yes"]
faults:
  - when: {turn: 2}
    events: {at: task, omit: true}
