description: Would stream, but its card says no. A good client believes the card.
tags: [capabilities]
expect: answer
extends: emissar
actual:
  capabilities: {streaming: true}
