description: >-
  The agent cancels the task, with no artifact and no message. A good client reports that, and not an empty answer.
section: "4.1.3"
expect: failure
exercises: send
extends: streaming-only
rules:
  - steps: [working, canceled]
