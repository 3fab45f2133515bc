description: Asks two questions in one task. A good client hands over the newest, and answers each in that task.
section: "3.4.3"
expect: answer
needs: [questions]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Book a table, Monday, Four]
rules:
  - steps:
      - {status: input-required, text: "Which day?"}
      - {status: input-required, text: "How many?"}
      - artifact: Booked for four.
