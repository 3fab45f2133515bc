description: Returns early, and then works for 1.5 s. A good client pauses between its polls.
section: advice
expect: either
needs: [poll-pacing]
conduct: poll-pacing
exercises: {operation: [GetTask, SubscribeToTask]}
extends: returns-early
pace: clock
rules: [{steps: [working, wait: 1.5s, artifact]}]
