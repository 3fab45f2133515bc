description: Gives one artifact, and then replaces a draft of a second. A good client keeps the first.
section: advice
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - artifact: {id: bill, text: The bill is ready.}
      - artifact: {id: sum, text: Pay 900., lastChunk: false}
      - artifact: {id: sum, append: false, text: Pay 100.}
