description: Its card comes as text/plain, as from a static host. A good client reads the JSON.
tags: [field]
section: "8.2"
expect: either
needs: [quirks]
exercises: card
extends: streaming-only
faults:
  - when: {operation: GetAgentCard}
    wire: {headers: {Content-Type: text/plain}}
