description: Its stream has one event, which is an error. A good client reports a failure.
tags: [field]
section: advice
expect: failure
exercises: fault
extends: streaming-only
faults:
  - error: {code: Internal, message: The agent is out of paper., as: event}
  - error: {code: Internal, message: The agent is out of paper.}
