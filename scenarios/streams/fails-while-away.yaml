description: >-
  The task fails during a disconnect, so resubscribing gives -32004. A good client does not take that for success.
section: "3.1.6"
expect: failure
needs: [reconnect, polling]
exercises: {operation: [GetTask, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {text: Pay 9, lastChunk: false}
      - {status: failed, text: The ledger is locked.}
faults:
  - when: {operation: SendStreamingMessage}
    drop: {afterEvents: 3, how: close, task: finishes}
