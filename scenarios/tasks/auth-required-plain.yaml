description: >-
  The same as auth-required, from an agent that does not stream. A good client does not take the request for the
  answer.
section: "7.6.2"
expect: either
needs: [questions]
exercises: send
extends: auth-required
card: {capabilities: {streaming: false}}
