description: >-
  Ends its stream with "data: [DONE]", which A2A does not define. A good client has its answer by then.
tags: [field]
section: HTML Standard, 9.2.6
expect: either
needs: [quirks, streaming]
exercises: fault
extends: streaming-only
faults:
  - sse: {end: ["data: [DONE]"]}
