description: >-
  Its ids are no UUIDs, and have capitals, a slash and a space. A good client sends its context back as it came.
section: "3.4.1"
expect: answer
needs: [context]
exercises: send
extends: say-more
idPrefix: "Tasks/Nº 7:"
turns: [Name a bird, And another]
