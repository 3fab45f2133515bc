# From kirodotdev/KiroCrew#10171 on github.com.
description: The answer comes in status updates, and then again as an artifact.
extends: streaming-only
rules:
  - steps: [{status: working, text: Hel}, {status: working, text: lo}, artifact: Hello]
