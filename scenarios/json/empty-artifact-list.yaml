description: Has an empty list of artifacts, and answers in its final status. A good client takes that list for none.
tags: [field]
section: advice
expect: answer
exercises: send
extends: answer-in-status
card: {capabilities: {streaming: false}}
faults:
  - json: defaults
