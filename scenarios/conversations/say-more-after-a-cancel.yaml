description: The user gives up, and then asks for less. A good client starts a new task in the same context.
section: "3.4.3"
expect: either
needs: [cancel, context]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [{text: Write a long report, cancelAfter: 500ms}, Just a line then]
rules:
  - when: {turn: 1}
    steps: [working, wait: 2s, artifact: The report is done.]
  - steps: [artifact: One line.]
