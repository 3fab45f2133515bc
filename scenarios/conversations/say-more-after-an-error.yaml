description: Refuses the first message with an error. A good client takes its user's next one.
tags: [field]
section: "3.3.2"
expect: answer
needs: [recovery]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Name a bird, Try once more]
faults:
  - when: {text: Name a bird}
    error: {code: InvalidParams, message: The agent is out of paper.}
