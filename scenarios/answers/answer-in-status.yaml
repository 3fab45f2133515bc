description: The answer is only in the final status message. A good client looks there when there is no artifact.
tags: [field]
section: advice
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - status: working
      - status: completed
        text: "The status carries the answer to: {{ input.text }}"
