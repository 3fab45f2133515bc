description: The user's text has over 100 kB. A good client sends all of it.
section: advice
expect: answer
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: ["{{ 'Eleven herons left at dawn. ' * 4000 }}How many left?"]
rules:
  - steps: [artifact: Eleven.]
