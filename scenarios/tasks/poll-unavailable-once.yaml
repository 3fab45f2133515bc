description: Returns early, and answers one poll with 503. A good client polls again, and does not send again.
section: "3.3.2"
expect: either
needs: [retry, polling]
exercises: send
extends: returns-early
faults:
  - when: {operation: GetTask}
    times: 1
    http: {status: 503, body: Service Unavailable}
