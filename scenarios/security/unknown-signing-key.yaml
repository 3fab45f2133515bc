description: The card's key is not in its key set (needs the signing extra). A good client that verifies refuses it.
section: "8.4.3"
expect: failure
needs: [signatures]
exercises: {path: /.well-known/jwks.json}
extends: streaming-only
discovery:
  sign: unknown-key
