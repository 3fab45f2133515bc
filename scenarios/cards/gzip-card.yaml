description: Compresses its card, whatever the client accepts. A good client follows Content-Encoding.
tags: [field]
section: RFC 9110, 8.4
expect: either
needs: [quirks]
exercises: card
extends: streaming-only
faults:
  - when: {operation: GetAgentCard}
    wire: {gzip: true}
