description: The stream goes silent after two events, and stays open. A good client times out and polls.
tags: [field, opt-in]
section: "3.1.6"
expect: either
needs: [reconnect]
exercises: fault
extends: streaming-only
faults:
  - when: {operation: SendStreamingMessage}
    drop: {afterEvents: 2, how: stall}
