description: Completes with no artifact and no message. A good client hands over an empty answer, and not the history.
section: "4.1.1"
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - {status: working, text: Thinking.}
      - completed
