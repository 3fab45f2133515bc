# From a2aproject/a2a-java#1037 on github.com.
description: A Message comes in the middle of a task's stream.
extends: streaming-only
rules:
  - steps: [working, input-required]
faults:
  - events: {at: working, after: {message: Still busy}}
