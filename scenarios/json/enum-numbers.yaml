description: >-
  Writes states and roles as numbers, which ProtoJSON takes but A2A rules out. A good client reads them, or fails
  clearly.
section: "5.5"
expect: either
needs: [quirks, protocol-1.0]
exercises: send
extends: streaming-only
versions: ["1.0"]
faults:
  - json: enum-numbers
