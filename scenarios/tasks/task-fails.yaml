description: The task ends FAILED, with no artifact. A good client reports a failure, not an empty answer.
tags: [capabilities, field]
section: "4.1.3"
expect: failure
exercises: send
extends: streaming-only
rules:
  - steps:
      - status: working
      - status: failed
        text: The upstream service is unavailable.
