description: Writes the keys of each object in reverse, so kind and jsonrpc come last. A good client takes any order.
tags: [field]
section: RFC 8259, 4
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {text: Eleven herons left at dawn., chunks: 2}
faults:
  - json: reversed
