description: Fails after half an artifact. A good client reports the failure, and not the half as a success.
tags: [field]
section: "4.1.3"
expect: failure
exercises: send
extends: streaming-only
rules:
  - steps:
      - artifact: {text: Pay 9, lastChunk: false}
      - {status: failed, text: The ledger is locked.}
