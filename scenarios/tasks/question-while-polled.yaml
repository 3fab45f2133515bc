description: >-
  Returns early, and a poll finds its question. A good client stops polling, asks its user, and answers in that task.
tags: [conversations]
section: "3.1.3"
expect: answer
needs: [questions, polling]
exercises: send
extends: returns-early
actual: {inputModes: ["*/*"]}
turns: [Book a table, Monday]
rules:
  - steps:
      - working
      - {status: input-required, text: "Which day?"}
      - artifact: "Booked for {{ input.text }}."
