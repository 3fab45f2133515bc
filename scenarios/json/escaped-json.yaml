description: Escapes slashes, markup and all that is not ASCII, with surrogate pairs. A good client gets the same text.
tags: [field]
section: RFC 8259, 7
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: "<b>Grüße</b> & 🪶 = 1/2"
faults:
  - json: escaped
