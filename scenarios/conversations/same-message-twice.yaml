description: >-
  The user says the same thing twice. A good client sends it twice, with two ids, and hands over both answers.
section: "4.1.4"
expect: answer
needs: [context]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Roll the die, Roll the die]
rules:
  - {times: 1, steps: [artifact: A six.]}
  - steps: [artifact: A one.]
