description: >-
  One chunk of its answer is not valid JSON, which is not legal. A good client polls or fails, and hands over no
  answer with a hole.
tags: [field]
section: "9.4.2"
expect: either
needs: [reconnect]
exercises: fault
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {text: Pay 100 and not 900 on Friday., chunks: 3}
faults:
  - when: {operation: SendStreamingMessage}
    sse: {truncate: 4}
