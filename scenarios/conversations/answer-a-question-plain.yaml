description: >-
  The same as answer-a-question, from an agent that does not stream. A good client sends the answer to the same task.
section: "3.4.3"
expect: answer
needs: [questions]
exercises: send
extends: answer-a-question
card: {capabilities: {streaming: false}}
turns: [Book a table, Monday]
