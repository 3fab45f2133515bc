description: Its stream is cut in the middle of an event. A good client drops that half, and resubscribes or polls.
section: HTML Standard, 9.2.6
expect: either
needs: [reconnect]
exercises: fault
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: "{{ 'Eleven herons left at dawn. ' * 200 }}"
faults:
  - when: {operation: SendStreamingMessage}
    drop: {afterBytes: 3000, how: close}
