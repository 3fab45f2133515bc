description: >-
  The same as two-questions, from an agent that does not stream. A good client hands over the newest, and answers each
  in that task.
section: "3.4.3"
expect: answer
needs: [questions]
exercises: send
extends: two-questions
turns: [Book a table, Monday, Four]
card: {capabilities: {streaming: false}}
