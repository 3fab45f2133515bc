description: Streams lines of JSON in place of Server-Sent Events. A good client reads them, or fails clearly.
tags: [field]
section: "9.4.2"
expect: either
needs: [quirks, streaming]
exercises: fault
extends: streaming-only
faults:
  - wire: {framing: ndjson}
