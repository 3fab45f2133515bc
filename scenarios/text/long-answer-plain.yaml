description: >-
  The same as long-answer, from an agent that does not stream. A good client has no small limit on a line or a text.
section: "4.1.6"
expect: answer
exercises: send
extends: long-answer
card: {capabilities: {streaming: false}}
