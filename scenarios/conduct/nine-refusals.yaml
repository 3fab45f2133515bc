description: >-
  Refuses nine messages with an HTTP error, and answers the tenth. A good client closes an error's response too.
section: RFC 9112, 9.4
expect: either
needs: [connection-reuse, recovery]
conduct: connection-reuse
exercises: send
extends: emissar
actual: {inputModes: ["*/*"]}
turns: [One, Two, Three, Four, Five, Six, Seven, Eight, Nine, Ten]
faults:
  - when: {text: [One, Two, Three, Four, Five, Six, Seven, Eight, Nine]}
    http: {status: 422, body: The agent is out of paper.}
