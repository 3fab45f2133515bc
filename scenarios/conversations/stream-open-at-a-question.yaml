description: Keeps its stream open at a question, which section 3.1.2 allows. A good client asks its user at once.
tags: [field]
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
