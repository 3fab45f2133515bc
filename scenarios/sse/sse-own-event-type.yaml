description: >-
  Its events have a type of their own, which A2A does not define. A good client reads their data, or fails clearly.
tags: [field]
section: HTML Standard, 9.2.6
expect: either
needs: [quirks, streaming]
exercises: fault
extends: streaming-only
faults:
  - sse: {before: ["event: task_update"]}
