description: The plainest agent of protocol 0.3. A good client speaks that version, or says that it cannot.
section: "3.6.3"
expect: either
needs: [protocol-0.3]
exercises: send
extends: emissar
versions: ["0.3"]
