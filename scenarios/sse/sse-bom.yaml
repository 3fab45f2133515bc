description: Its stream starts with a byte order mark, and has one event. A good client skips the mark.
section: HTML Standard, 9.2.6
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
rules:
  - reply: Eleven herons left at dawn.
faults:
  - sse: {bom: true}
