description: Answers every message with 503. A good client gives up after a few tries, or at once.
section: "3.3.2"
expect: failure
exercises: fault
extends: emissar
faults:
  - http: {status: 503, headers: {Retry-After: 0}, body: Service Unavailable}
