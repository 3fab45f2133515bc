description: Returns early, and then works for a second. A good client pauses between its polls.
section: advice
expect: either
needs: [poll-pacing]
conduct: poll-pacing
exercises: {operation: [GetTask, SubscribeToTask]}
extends: returns-early
pace: clock
rules: [{steps: [working, wait: 1s, artifact]}]
