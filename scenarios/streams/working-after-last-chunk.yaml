description: >-
  Finishes its artifact, works on, and then fails. A good client waits for the final state, and not for lastChunk.
section: "3.1.2"
expect: failure
exercises: send
extends: streaming-only
rules:
  - steps:
      - artifact: Pay 900.
      - working
      - {status: failed, text: The bank refused.}
