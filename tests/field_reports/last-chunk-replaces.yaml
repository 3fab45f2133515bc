# From google/adk-python#6686 on github.com.
description: The last chunk does not append, and so replaces the others.
extends: streaming-only
rules:
  - steps:
      - artifact: {id: a, text: One}
      - artifact: {id: a, text: Two, append: true}
      - artifact: {id: a, text: Three, append: false}
