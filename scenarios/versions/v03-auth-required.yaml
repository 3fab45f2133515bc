description: >-
  Speaks only 0.3, and its task asks for authorization. A good client knows that version's word for the state.
section: A2A 0.3, 6.3
expect: either
needs: [protocol-0.3, questions]
exercises: send
extends: auth-required
versions: ["0.3"]
