description: Thinks aloud in working statuses, and answers in the final one. A good client hands over only that one.
tags: [field]
section: advice
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - {status: working, text: Thinking.}
      - {status: completed, parts: [Eleven herons., They left at dawn.]}
