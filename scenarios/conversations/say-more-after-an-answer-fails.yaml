description: The task fails once its question is answered. A good client starts a new task for the next message.
section: "3.1.1"
expect: answer
needs: [recovery, questions, context]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Book a table, Monday, Call a taxi then]
rules:
  - {when: {text: taxi}, steps: [{artifact: The taxi is called.}]}
  - steps: [{status: input-required, text: "Which day?"}, {status: failed, text: The book is lost.}]
