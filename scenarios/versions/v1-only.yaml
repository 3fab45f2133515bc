description: The plainest agent of protocol 1.0. A good client speaks that version, or says that it cannot.
section: "3.6"
expect: either
needs: [protocol-1.0]
exercises: send
extends: emissar
versions: ["1.0"]
