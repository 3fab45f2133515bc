description: >-
  Refuses the first answer to its question, and the task still waits. A good client sends the next to that task.
section: "3.4.3"
expect: answer
needs: [recovery, questions]
exercises: send
extends: answer-a-question
turns: [Book a table, Someday, Monday]
faults:
  - when: {text: Someday}
    error: {code: InvalidParams, message: That is no day.}
