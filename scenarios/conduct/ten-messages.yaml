description: Its user says ten things. A good client does not leave a connection open for each.
section: RFC 9112, 9.4
expect: either
needs: [connection-reuse, context]
conduct: connection-reuse
exercises: send
extends: emissar
actual: {inputModes: ["*/*"]}
turns: [One, Two, Three, Four, Five, Six, Seven, Eight, Nine, Ten]
