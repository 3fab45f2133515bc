description: Rejects the task with no message, and does not stream. A good client treats that as final and reports it.
section: "4.1.3"
expect: failure
exercises: send
extends: emissar
rules:
  - steps:
      - rejected
