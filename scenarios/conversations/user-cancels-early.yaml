description: The user gives up before the agent's first reply. A good client waits for the task's id, and then cancels.
section: "3.1.5"
expect: either
needs: [cancel]
exercises: fault
extends: user-cancels
turns: [{text: Write a long report, cancelAfter: 200ms}]
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    delay: 700ms
