description: >-
  The id of its task that asks is no UUID, and has capitals and a space. A good client sends it back as it came.
section: "3.4.2"
expect: answer
needs: [questions]
exercises: send
extends: answer-a-question
idPrefix: "Task 7:"
turns: [Book a table, Monday]
