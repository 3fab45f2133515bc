description: Completes one task, and the user gives up on the next. A good client cancels that one, and not the first.
section: "3.1.5"
expect: either
needs: [cancel, context]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Name a bird, {text: Write a long report, cancelAfter: 500ms}]
rules:
  - {when: {turn: 1}, steps: [artifact: The grey heron.]}
  - steps: [working, wait: 2s, artifact: The report is done.]
