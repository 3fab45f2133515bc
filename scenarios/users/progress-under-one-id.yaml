description: Says each step of its progress under one messageId. A good client shows each.
tags: [field]
section: advice
expect: answer
needs: [progress, streaming]
exercises: fault
extends: progress-in-a-stream
turns: [Count the herons]
faults:
  - events: {at: working, patch: {status: {message: {messageId: progress}}}}
