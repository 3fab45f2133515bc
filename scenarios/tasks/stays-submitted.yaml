description: >-
  Returns early, which is not legal for a blocking send, and is submitted for two polls. A good client polls on.
section: "4.1.3"
expect: either
needs: [polling]
exercises: send
extends: returns-early
rules:
  - steps:
      - submitted
      - submitted
      - working
      - artifact
