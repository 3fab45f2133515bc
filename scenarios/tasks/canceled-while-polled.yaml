description: Returns early, and then cancels the task, with no message. A good client stops polling, and reports that.
section: "4.1.3"
expect: failure
needs: [polling]
exercises: {operation: [GetTask, SubscribeToTask]}
extends: returns-early
rules:
  - steps: [working, canceled]
