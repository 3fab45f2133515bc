description: >-
  Works for a second, and ends each stream and subscription at once. A good client pauses before it asks again.
section: advice
expect: either
needs: [poll-pacing, reconnect]
conduct: poll-pacing
exercises: {operation: [GetTask, SubscribeToTask]}
extends: streaming-only
pace: clock
rules: [{steps: [working, wait: 1s, artifact]}]
faults:
  - when: {operation: [SendStreamingMessage, SubscribeToTask]}
    drop: {afterEvents: 1, how: close}
