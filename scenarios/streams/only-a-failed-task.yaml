description: Streams one failed Task and nothing else. A good client reports the failure.
section: "3.1.2"
expect: failure
exercises: send
extends: streaming-only
rules:
  - steps:
      - artifact: {text: Pay 9, lastChunk: false}
      - {status: failed, text: The ledger is locked.}
faults:
  - events: [{omit: true}, {at: last, after: task}]
