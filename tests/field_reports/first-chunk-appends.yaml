# From ag2ai/ag2#2924 on github.com.
description: The first chunk appends to an artifact that does not exist.
extends: streaming-only
rules:
  - steps: [artifact: {text: One, append: true}]
