description: All of its events come in one write, as behind a proxy that buffers. A good client reads every one.
section: HTML Standard, 9.2.6
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {text: Eleven herons left at dawn., chunks: 3}
faults:
  - sse: {oneWrite: true}
