description: Its question has a data part before its text. A good client hands over the text, and answers in that task.
section: "3.4.3"
expect: answer
needs: [questions]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Book a table, Monday]
rules:
  - steps:
      - {status: input-required, parts: [data: {field: day}, "Which day?"]}
      - artifact: Booked.
