description: Asks a question, and the user answers. A good client sends that answer to the same task.
section: "3.4.3"
expect: answer
needs: [questions]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Book a table, Monday]
rules:
  - steps:
      - {status: input-required, text: "Which day?"}
      - artifact: "Booked for {{ input.text }}."
