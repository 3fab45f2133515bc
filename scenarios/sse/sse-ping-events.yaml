description: Sends ping events and empty data as keep-alives, which A2A does not define. A good client skips them.
tags: [field]
section: HTML Standard, 9.2.6
expect: either
needs: [quirks, streaming]
exercises: fault
extends: streaming-only
faults:
  - sse: {before: ["event: ping", "data: alive", "", "data:", ""]}
