description: Completes a task with no answer, and the user says more. A good client keeps the context.
tags: [field]
section: advice
expect: answer
needs: [context]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Note that I like herons, What do I like]
rules:
  - {when: {turn: 1}, steps: [working]}
  - steps: [artifact: You like herons.]
