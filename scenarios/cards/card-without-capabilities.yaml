description: Its card has no capabilities at all, which is not legal. A good client reads each as false.
tags: [field]
section: "4.4.1"
expect: either
needs: [quirks]
exercises: card
extends: emissar
discovery:
  patch: {capabilities: null}
