description: Refuses a stream with a plain JSON error, as the Python server does. A good client reports a failure.
tags: [field]
section: "9.5"
expect: failure
exercises: fault
extends: streaming-only
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    error: {code: InvalidParams, message: The agent is out of paper., as: json}
