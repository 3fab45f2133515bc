description: Answers in its final status message, which has two text parts. A good client hands over both.
section: advice
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - {status: completed, parts: [Eleven herons left at dawn., The swift never lands.]}
