description: Gives one artifact with two text parts. A good client hands over both.
tags: [field]
section: "4.1.7"
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {parts: [The heron fishes., The swift never lands.]}
