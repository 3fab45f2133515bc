description: Answers a plain send with a Message, and makes no task. A good client takes that as the answer.
tags: [field]
section: "3.1.1"
expect: answer
exercises: send
extends: emissar
rules:
  - reply: Eleven herons left at dawn.
