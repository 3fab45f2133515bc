description: Asks, completes, and the user says more. A good client then leaves the finished task's id out.
section: "3.1.1"
expect: answer
needs: [questions, context]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Book a table, Monday, Thank you]
rules:
  - when: {turn: 1}
    steps: [{status: input-required, text: "Which day?"}, artifact: Booked.]
  - steps: [artifact: You are welcome.]
