description: Every send gets HTTP 200 with an empty body. A good client reports a failure, and not an empty answer.
section: advice
expect: failure
exercises: fault
extends: emissar
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    http: {status: 200, headers: {Content-Type: application/json}, body: ""}
