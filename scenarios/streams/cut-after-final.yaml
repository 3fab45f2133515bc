description: >-
  Its connection breaks just after the final status. A good client has its answer by then, and reads no further.
tags: [field]
section: "3.1.2"
expect: either
needs: [quirks, streaming]
exercises: fault
extends: streaming-only
rules:
  - steps: [artifact: Eleven herons left at dawn.]
faults:
  - when: {operation: SendStreamingMessage}
    events: {at: last, repeat: 2}  # so that the stream has not ended when it is cut
  - when: {operation: SendStreamingMessage}
    drop: {afterEvents: 3, how: cut}
