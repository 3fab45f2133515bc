description: Returns early, and replaces a draft between two polls. A good client hands over only the final text.
section: advice
expect: either
needs: [polling]
exercises: send
extends: returns-early
rules:
  - steps:
      - working
      - artifact: {id: a, text: Pay 900.}
      - working
      - artifact: {id: a, text: Pay 100.}
