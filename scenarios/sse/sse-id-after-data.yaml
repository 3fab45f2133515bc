description: >-
  Each event has an id after its data, as the Java server writes it, and an unknown field. A good client skips both.
tags: [field]
section: HTML Standard, 9.2.6
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
faults:
  - sse: {after: ["id: 7", "vendor: heron", "dataset: 1", novalue]}
