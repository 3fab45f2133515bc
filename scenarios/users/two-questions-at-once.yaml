description: Asks two users a question at the same time. A good client sends each answer to its own task.
section: "3.4.3"
expect: answer
needs: [shared-client, questions]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Book a table, Monday]
others:
  - turns: [Call a taxi, Noon]
together: true
rules:
  - when: {text: table}
    steps: [hold, {status: input-required, text: "Which day?"}, {artifact: The table is booked.}]
  - steps: [hold, {status: input-required, text: "What time?"}, {artifact: The taxi is called.}]
