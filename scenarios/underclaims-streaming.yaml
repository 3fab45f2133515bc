description: Would stream, but its card says no. A good client believes the card.
tags: [capabilities]
expect: answer
exercises: send
extends: emissar
actual:
  capabilities: {streaming: true}
