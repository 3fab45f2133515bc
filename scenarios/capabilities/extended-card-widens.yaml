description: Only its extended card says that it streams. A good client goes by that card.
section: "3.1.11"
expect: either
needs: [extended-card, streaming]
exercises: {operation: SendStreamingMessage}
extends: extended-card
interfaces: [JSONRPC]
extendedCard: {capabilities: {streaming: true}}
