description: Returns early, says what it is doing, and waits until that is shown. A good client shows what a poll finds.
section: advice
expect: answer
needs: [progress, polling]
exercises: send
extends: returns-early
turns: [Count the herons]
rules:
  - steps: [working, {status: working, text: Counting the nests}, hold, {artifact: Eleven herons left at dawn.}]
