description: Returns early, and its artifact grows between two polls. A good client hands over its final form, once.
tags: [field]
section: "3.1.3"
expect: either
needs: [polling]
exercises: send
extends: returns-early
rules:
  - steps:
      - working
      - artifact: {id: a, text: The heron fishes.}
      - working
      - artifact: {id: a, text: The swift flies., append: true}
      - working
