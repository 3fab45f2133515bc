description: Asks a question, and the user answers with a data part. A good client sends that data to the same task.
tags: [parts]
section: "3.4.3"
expect: either
needs: [questions, data]
exercises: send
extends: answer-a-question
card: {defaultInputModes: [text/plain, application/json]}
turns:
  - Book a table
  - parts: [Monday, data: {seats: 2}]
