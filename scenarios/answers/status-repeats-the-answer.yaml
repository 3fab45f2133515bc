description: Gives an artifact, and says the same text in its final status. A good client hands it over once.
tags: [field]
section: "3.7"
expect: either
needs: [quirks]
exercises: send
extends: streaming-only
rules:
  - steps:
      - artifact: Eleven herons left at dawn.
      - {status: completed, text: Eleven herons left at dawn.}
