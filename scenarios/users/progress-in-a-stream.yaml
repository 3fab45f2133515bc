description: Says what it is doing, and waits until the client has shown that. A good client shows it at once.
tags: [field]
section: advice
expect: answer
needs: [progress]
exercises: send
extends: streaming-only
turns: [Count the herons]
rules:
  - steps:
      - {status: working, text: Walking to the lake}
      - {status: working, text: Counting the nests}
      - hold
      - artifact: Eleven herons left at dawn.
