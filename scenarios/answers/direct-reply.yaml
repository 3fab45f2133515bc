description: Answers with a Message and makes no task. A good client takes that as the answer and does not poll.
tags: [capabilities]
section: "3.1.1"
expect: answer
exercises: send
extends: streaming-only
rules:
  - reply: "You said: {{ input.text }}"
