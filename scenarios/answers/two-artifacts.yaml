description: Gives two artifacts, whose ids do not sort in their order. A good client hands over both, in order.
tags: [field]
section: "4.1.1"
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - artifact: {id: z-first, text: The heron fishes.}
      - artifact: {id: a-second, text: The swift never lands.}
