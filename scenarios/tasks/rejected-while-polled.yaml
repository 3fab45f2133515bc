description: Returns early, and then rejects the task. A good client stops polling, and reports that.
section: "4.1.3"
expect: failure
needs: [polling]
exercises: {operation: [GetTask, SubscribeToTask]}
extends: returns-early
rules:
  - steps: [working, {status: rejected, text: This agent does not take that kind of work.}]
