description: Its task asks, and has its state as a number, which A2A rules out. A good client hands over the question.
section: "5.5"
expect: either
needs: [quirks, questions, protocol-1.0]
exercises: send
extends: input-required
versions: ["1.0"]
faults:
  - json: enum-numbers
