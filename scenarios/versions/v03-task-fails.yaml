description: >-
  Speaks only 0.3, and its task fails after half an artifact. A good client knows that version's word for the state.
section: A2A 0.3, 6.3
expect: failure
needs: [protocol-0.3]
exercises: send
extends: fails-halfway
versions: ["0.3"]
