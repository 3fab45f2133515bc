description: Its question has two text parts. A good client hands over both.
section: "4.1.4"
expect: answer
needs: [questions]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Book a table, Monday]
rules:
  - steps:
      - {status: input-required, parts: [Sunday is full., "Which other day?"]}
      - artifact: "Booked for {{ input.text }}."
