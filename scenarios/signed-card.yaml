description: The card is signed (needs the signing extra). A good client verifies it with the served key set.
tags: [security]
expect: answer
extends: streaming-only
discovery:
  sign: valid
