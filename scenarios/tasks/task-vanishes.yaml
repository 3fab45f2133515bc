description: Returns early, and has then forgotten the task (-32001). A good client stops polling, and reports that.
section: "3.1.3"
expect: either
needs: [error-detail, polling]
exercises: send
extends: returns-early
errorMentions: ["-32001", not found, notfound, NOT_FOUND]
faults:
  - when: {operation: [GetTask, SubscribeToTask]}
    error: {code: TaskNotFound, message: Task not found.}
