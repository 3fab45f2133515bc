description: >-
  Keeps its stream open at a question, as the official Java server does. A good client asks its user at once. One that
  waits for the stream's end, as section 11.7 lets it, hangs.
tags: [conversation, field, since-0.4]
section: "3.1.2"
expect: either
needs: [questions, streaming]
exercises: {operation: SendStreamingMessage}
extends: answer-a-question
turns: [Book a table, Monday]
rules:
  - steps:
      - {status: input-required, text: "Which day?", keepOpen: true}
      - artifact: "Booked for {{ input.text }}."
