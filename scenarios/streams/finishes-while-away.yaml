description: The task ends during a disconnect, so resubscribing gives -32004. A good client then calls GetTask.
tags: [field]
section: "3.1.6"
expect: either
needs: [reconnect, polling]
exercises: fault
extends: streaming-only
faults:
  - when: {operation: SendStreamingMessage}
    drop: {afterEvents: 2, how: cut, task: finishes}
