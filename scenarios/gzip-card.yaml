description: Compresses its card, whatever the client accepts. A good client follows Content-Encoding.
tags: [field, since-0.2]
expect: either
exercises: card
extends: streaming-only
faults:
  - when: {operation: GetAgentCard}
    wire: {gzip: true}
