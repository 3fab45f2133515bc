description: Its events have the type "message", which is the default spelt out. A good client reads them as any other.
section: HTML Standard, 9.2.6
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
faults:
  - sse: {before: ["event: message"]}
