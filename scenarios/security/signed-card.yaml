description: The card is signed (needs the signing extra). A good client verifies it with the served key set.
section: "8.4.3"
expect: answer
needs: [signatures]
exercises: {path: /.well-known/jwks.json}
extends: streaming-only
discovery:
  sign: valid
