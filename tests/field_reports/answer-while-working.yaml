# From microsoft/agent-framework#4798 on github.com.
description: The answer is only in a working status.
extends: streaming-only
rules:
  - steps: [{status: working, text: The whole answer}]
