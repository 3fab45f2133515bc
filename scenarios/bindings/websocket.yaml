description: Prefers the experimental WebSocket binding. A good client uses it, or takes the next interface.
section: "8.3.2"
expect: answer
exercises: card
extends: full
interfaces: [WEBSOCKET, JSONRPC, HTTP+JSON]
