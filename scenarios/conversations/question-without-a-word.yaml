description: Waits for input, and has no status message. A good client still sends the next message to that task.
section: "4.1.2"
expect: answer
needs: [questions]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Book a table, Monday]
rules:
  - steps:
      - input-required
      - artifact: "Booked for {{ input.text }}."
