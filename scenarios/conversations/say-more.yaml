description: Completes a task, and the user says more. A good client starts a new task in the same context.
section: "3.1.1"
expect: answer
needs: [context]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Name a bird, And another]
rules:
  - when: {turn: 1}
    steps: [working, artifact: The grey heron.]
  - steps: [working, artifact: The kingfisher.]
