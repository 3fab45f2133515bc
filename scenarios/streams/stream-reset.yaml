description: A TCP reset comes after two events. A good client resubscribes or polls, and does not send again.
tags: [field]
section: "3.1.6"
expect: either
needs: [reconnect]
exercises: fault
extends: streaming-only
faults:
  - when: {operation: SendStreamingMessage}
    drop: {afterEvents: 2, how: reset}
