description: >-
  Its replies are indented over many lines, as protobuf's own printers write them. A good client takes any white
  space.
tags: [field]
section: RFC 8259, 2
expect: answer
exercises: send
extends: emissar
faults:
  - json: indented
