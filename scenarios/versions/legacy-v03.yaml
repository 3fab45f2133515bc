description: An honest agent of protocol 0.3. A good client speaks 0.3, or says that it cannot.
tags: [field]
section: "3.6.3"
expect: either
needs: [protocol-0.3]
exercises: card
extends: full
versions: ["0.3"]
card:
  capabilities: {stateTransitionHistory: false}
