description: >-
  Its card may not be cached unchecked, and is the same at the next turn (304). A good client goes on with its copy.
tags: [conversations]
section: "8.6.2"
expect: answer
needs: [context]
exercises: send
extends: say-more
turns: [Name a bird, And another]
discovery: {maxAge: 0}
