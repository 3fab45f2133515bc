description: >-
  Its security requirement lacks the wrapper `schemes`, which is not legal. A good client still sends its token.
tags: [field]
section: "4.4.1"
expect: either
needs: [quirks, bearer, protocol-1.0]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: bearer
versions: ["1.0"]
discovery:
  patch: {securityRequirements: [{bearer: []}]}
