description: >-
  Speaks only 0.3, and replies twice with no task. A good client knows a message by its kind, and keeps the context.
section: A2A 0.3, 7.1
expect: answer
needs: [protocol-0.3, context]
exercises: send
extends: say-more-after-a-reply
versions: ["0.3"]
turns: [Name a bird, And another]
