description: >-
  Its task fails halfway, and has its state as a number, which A2A rules out. A good client reports a failure.
tags: [field]
section: advice
expect: failure
needs: [quirks, protocol-1.0]
exercises: send
extends: fails-halfway
versions: ["1.0"]
faults:
  - json: enum-numbers
