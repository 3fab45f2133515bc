description: >-
  Streams one Task, which has a question, and nothing else. A good client asks its user, and answers in that task.
tags: [conversations]
section: "3.1.2"
expect: answer
needs: [questions, streaming]
exercises: fault
extends: answer-a-question
turns: [Book a table, Monday]
faults:
  - when: {turn: 1}
    events: [{omit: true}, {at: last, after: task}]
