description: >-
  Blank lines, and blocks with only a retry or an id, stand between its events. A good client passes over them.
section: HTML Standard, 9.2.6
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
faults:
  - sse: {before: ["", "retry: 3000", "", "id: 1", "", "event: ping", ""]}
