description: >-
  Reports a tool call as a data part in a working status, with no text. A good client leaves it out of the answer.
tags: [field]
section: "3.7"
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - {status: working, data: {name: count_birds, args: {kind: heron}}}
      - artifact: Eleven herons left at dawn.
