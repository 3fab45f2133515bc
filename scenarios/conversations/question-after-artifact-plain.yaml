description: >-
  The same as question-after-artifact, from an agent that does not stream. A good client hands over the question, and
  later the whole answer.
section: "3.4.3"
expect: answer
needs: [questions]
exercises: send
extends: question-after-artifact
turns: [Plan a trip, "Yes"]
card: {capabilities: {streaming: false}}
