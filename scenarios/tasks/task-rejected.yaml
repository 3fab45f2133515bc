description: The task ends REJECTED at once. A good client treats that as final and reports it.
tags: [capabilities, field]
section: "4.1.3"
expect: failure
exercises: send
extends: streaming-only
rules:
  - steps:
      - status: rejected
        text: This agent does not take that kind of work.
