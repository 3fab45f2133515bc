description: >-
  Does not stream, and fails with half an artifact and a reason. A good client passes the reason on, and not the half.
tags: [field]
section: "4.1.2"
expect: either
needs: [error-detail]
exercises: send
extends: emissar
errorMentions: ledger is locked
rules:
  - steps:
      - artifact: {text: Pay 9, lastChunk: false}
      - {status: failed, text: The ledger is locked.}
