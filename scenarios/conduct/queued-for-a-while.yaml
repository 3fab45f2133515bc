description: Returns early, and keeps the task submitted for 1.5 s. A good client pauses between those polls too.
section: advice
expect: either
needs: [poll-pacing]
conduct: poll-pacing
exercises: {operation: [GetTask, SubscribeToTask]}
extends: returns-early
pace: clock
rules: [{steps: [wait: 1.5s, artifact]}]
