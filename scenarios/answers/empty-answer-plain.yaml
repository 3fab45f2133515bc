description: >-
  The same as empty-answer, from an agent that does not stream. A good client hands over an empty answer, and not the
  history.
section: "4.1.1"
expect: answer
exercises: send
extends: empty-answer
card: {capabilities: {streaming: false}}
