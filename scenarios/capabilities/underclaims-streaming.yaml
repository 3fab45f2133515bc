description: Would stream, but its card says no. A good client believes the card.
section: "3.3.4"
expect: answer
exercises: send
extends: emissar
actual:
  capabilities: {streaming: true}
