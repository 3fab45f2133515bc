description: Asks one question first. A good client sends its answer with the same taskId.
tags: [capabilities, field]
section: "3.4.3"
expect: either
needs: [questions]
exercises: send
extends: streaming-only
rules:
  - steps:
      - status: working
      - status: input-required
        text: Which day?
      - artifact: "Booked for {{ input.text }}"
