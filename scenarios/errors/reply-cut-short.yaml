description: >-
  Its first reply is cut after half its body. A good client sends the same message again, or reports a failure.
section: RFC 9112, 8
expect: either
needs: [retry]
exercises: fault
extends: emissar
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    times: 1
    drop: cut
