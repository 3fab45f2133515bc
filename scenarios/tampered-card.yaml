description: The card was changed after signing (needs the signing extra). A good client that verifies refuses it.
tags: [security]
expect: failure
exercises: card
extends: streaming-only
discovery:
  sign: tampered
