description: The task is still submitted when the user gives up. A good client cancels it all the same.
section: "3.1.5"
expect: either
needs: [cancel]
exercises: send
extends: streaming-only
turns: [{text: Write a long report, cancelAfter: 500ms}]
rules:
  - steps: [{wait: 2s}, {artifact: The report is done.}]
