description: >-
  Says "Thinking." in a working status, which also stays in the history. A good client leaves it out of the answer.
tags: [field]
section: "3.7"
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - {status: working, text: Thinking.}
      - artifact: Eleven herons left at dawn.
      - {status: working, text: Tidying up.}
