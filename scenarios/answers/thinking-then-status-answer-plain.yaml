description: >-
  The same as thinking-then-status-answer, from an agent that does not stream. A good client hands over only that one.
section: advice
expect: answer
exercises: send
extends: thinking-then-status-answer
card: {capabilities: {streaming: false}}
