description: Works on while the user gives up. A good client sends CancelTask, and does not just stop listening.
section: "3.1.5"
expect: either
needs: [cancel]
exercises: send
extends: streaming-only
turns: [{text: Write a long report, cancelAfter: 500ms}]
rules:
  - steps: [working, wait: 2s, artifact: The report is done.]
