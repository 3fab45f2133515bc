description: >-
  Needs a bearer token, and its stream ends early. A good client sends the token when it resubscribes or polls.
section: "7.3"
expect: either
needs: [resubscribe, bearer]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: bearer
faults:
  - when: {operation: SendStreamingMessage}
    drop: {afterEvents: 2, how: close}
