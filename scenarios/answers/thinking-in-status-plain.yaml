description: >-
  The same as thinking-in-status, from an agent that does not stream. A good client leaves it out of the answer.
section: "3.7"
expect: answer
exercises: send
extends: thinking-in-status
card: {capabilities: {streaming: false}}
