description: >-
  The same as say-more, from an agent that does not stream. A good client starts a new task in the same context.
section: "3.1.1"
expect: answer
needs: [context]
exercises: send
extends: say-more
card: {capabilities: {streaming: false}}
turns: [Name a bird, And another]
