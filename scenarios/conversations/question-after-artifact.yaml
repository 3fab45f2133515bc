description: >-
  Asks a question after part of its answer. A good client hands over the question, and later the whole answer.
tags: [field]
section: "3.4.3"
expect: answer
needs: [questions]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Plan a trip, "Yes"]
rules:
  - steps:
      - artifact: Day one is in Rome.
      - {status: input-required, text: "Shall I go on?"}
      - artifact: Day two is in Pisa.
