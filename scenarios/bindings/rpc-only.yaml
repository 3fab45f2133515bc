description: Offers only JSON-RPC. A good client picks its binding from the card.
section: "8.3.2"
expect: either
needs: [json-rpc]
exercises: card
extends: streaming-only
interfaces: [JSONRPC]
