description: The task ends REJECTED at once. A good client treats that as final and reports it.
tags: [capabilities, field]
expect: failure
exercises: send
extends: streaming-only
rules:
  - steps:
      - status: rejected
        text: This agent does not take that kind of work.
