description: >-
  Does the work of its first send, and closes with no reply. A good client sends it again under the same messageId, or
  reports a failure.
section: "3.3.1"
expect: either
needs: [retry]
exercises: fault
extends: emissar
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    times: 1
    drop: close
