description: Works for 1.5 s, and ends each stream and subscription at once. A good client pauses before it asks again.
section: advice
expect: either
needs: [poll-pacing, reconnect]
conduct: poll-pacing
exercises: {operation: [GetTask, SubscribeToTask]}
extends: streaming-only
pace: clock
rules: [{steps: [working, wait: 1.5s, artifact]}]
faults:
  - when: {operation: SendStreamingMessage}
    drop: {afterEvents: 1, how: close}
  - when: {operation: SubscribeToTask, state: working}
    drop: {afterEvents: 1, how: close}
