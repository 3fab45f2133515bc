description: Its stream breaks, and it refuses polls while the task runs. A good client subscribes again.
section: "3.1.6"
expect: either
needs: [resubscribe]
exercises: fault
extends: stream-ends-mid-answer
faults:
  - when: {operation: GetTask, state: working}
    error: {code: UnsupportedOperation, message: Subscribe to a task that is running.}
