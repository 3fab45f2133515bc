description: Fails, and its status message starts with a data part. A good client still reports the failure.
tags: [field]
section: "4.1.2"
expect: failure
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - {status: failed, parts: [data: {reason: LOCKED}, The ledger is locked.]}
