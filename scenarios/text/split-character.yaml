description: Its writes end in the middle of a character. A good client decodes the stream, and not each read.
tags: [field]
section: HTML Standard, 9.2.6
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: Grüße vom 鷺 🪶
faults:
  - sse: {chunkBytes: 1}
