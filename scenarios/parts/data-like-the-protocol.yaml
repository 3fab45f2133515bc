description: >-
  Its data has keys in snake_case, and the protocol's own words. A good client neither reads nor renames them.
tags: [field]
section: "4.1.6"
expect: answer
needs: [data]
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {data: {order_id: 7, taskId: x, kind: text, text: not this, error: none, status: {state: failed}}}
