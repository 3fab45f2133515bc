# From strands-agents/harness-sdk#3923 on github.com.
description: A question follows a partial answer.
extends: streaming-only
rules:
  - steps: [artifact: A partial answer, {status: input-required, text: "May I go on?"}]
