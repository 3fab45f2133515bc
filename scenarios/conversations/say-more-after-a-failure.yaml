description: Fails a task, and the user tries again. A good client starts a new task in the same context.
section: "3.1.1"
expect: answer
needs: [recovery, context]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Name a bird, Try again]
rules:
  - when: {text: Try again}
    steps: [artifact: The kingfisher.]
  - steps: [{status: failed, text: The book is lost.}]
