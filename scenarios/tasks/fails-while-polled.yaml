description: Returns early, shows half an artifact to a poll, and then fails. A good client reports the failure.
section: "3.1.3"
expect: failure
needs: [polling]
exercises: {operation: [GetTask, SubscribeToTask]}
extends: returns-early
rules:
  - steps:
      - working
      - artifact: {text: Pay 9, lastChunk: false}
      - working
      - {status: failed, text: The ledger is locked.}
