description: >-
  Ends its stream at a question with final false, as the Java server of 0.3 does. A good client asks its user.
tags: [field]
section: A2A 0.3, 7.2.2
expect: either
needs: [quirks, protocol-0.3, questions, streaming, json-rpc]
exercises: fault
extends: answer-a-question
versions: ["0.3"]
interfaces: [JSONRPC]
turns: [Book a table, Monday]
faults:
  - events: {at: input-required, patch: {final: false}}
