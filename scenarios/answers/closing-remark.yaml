description: Gives an artifact, and completes with a closing remark. A good client hands over the artifact.
tags: [field]
section: "3.7"
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - artifact: Eleven herons left at dawn.
      - {status: completed, text: All done.}
