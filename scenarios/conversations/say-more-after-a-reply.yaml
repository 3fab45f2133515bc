description: Answers with a Message, and the user says more. A good client keeps the context of that message.
section: advice
expect: answer
needs: [context]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Name a bird, And another]
rules:
  - {when: {turn: 1}, reply: The grey heron.}
  - reply: The kingfisher.
