description: Refuses a message with -32006, which few agents send. A good client reports it as a failure.
section: "5.4"
expect: failure
exercises: fault
extends: emissar
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    error: {code: -32006, message: The model behind the agent gave no valid reply.}
