description: >-
  Forgets a task as soon as it is completed (-32001). A good client has its answer by then, and needs no GetTask.
tags: [field]
section: "3.3.2"
expect: either
needs: [quirks, streaming]
exercises: {operation: SendStreamingMessage}
extends: streaming-only
faults:
  - when: {operation: GetTask, state: completed}
    error: TaskNotFound
