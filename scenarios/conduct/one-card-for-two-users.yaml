description: Its card is fresh for an hour, and two users come in turn. A good client downloads the card once.
section: "8.6.2"
expect: either
needs: [card-cache]
conduct: card-cache
exercises: send
extends: emissar
actual: {inputModes: ["*/*"]}
discovery: {maxAge: 3600}
turns: ["Where is my parcel?"]
others:
  - turns: ["Where is my letter?"]
faults:
  - when: {operation: GetAgentCard}
    wire: {headers: {Cache-Control: "public, max-age=3600"}}
