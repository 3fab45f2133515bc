description: Two tasks of one conversation each have an artifact with the id "answer". A good client keeps them apart.
section: "4.1.7"
expect: answer
needs: [context]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Name a bird, And another]
rules:
  - when: {turn: 1}
    steps: [artifact: {id: answer, text: The grey heron., chunks: 2}]
  - steps: [artifact: {id: answer, text: The kingfisher., chunks: 2}]
