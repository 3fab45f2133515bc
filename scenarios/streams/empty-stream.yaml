description: >-
  Its first stream closes before any event, which is not legal. A good client sends again, or reports a failure.
section: "3.1.2"
expect: either
needs: [retry, streaming]
exercises: fault
extends: streaming-only
faults:
  - when: {operation: SendStreamingMessage}
    times: 1
    drop: {afterEvents: 0, how: close}
