description: Its card is fresh for an hour, and its user says two things. A good client downloads the card once.
section: "8.6.2"
expect: either
needs: [card-cache, context]
conduct: card-cache
exercises: send
extends: emissar
actual: {inputModes: ["*/*"]}
discovery: {maxAge: 3600}
turns: [Name a bird, And another]
