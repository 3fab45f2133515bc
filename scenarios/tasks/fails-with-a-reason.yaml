description: Fails, and says why in its status. A good client passes that reason on.
section: "4.1.2"
expect: either
needs: [error-detail]
exercises: send
extends: streaming-only
errorMentions: ledger is locked
rules:
  - steps:
      - working
      - {status: failed, text: The ledger is locked.}
