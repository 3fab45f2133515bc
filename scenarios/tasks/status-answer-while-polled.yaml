description: >-
  Returns early with a note on its progress, and answers in the final status. A good client hands over only that one.
section: advice
expect: answer
needs: [polling]
exercises: send
extends: returns-early
rules:
  - steps:
      - {status: working, text: Counting.}
      - {status: working, text: Still counting.}
      - {status: completed, text: Eleven herons left at dawn.}
