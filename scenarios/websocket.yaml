description: Prefers the experimental WebSocket binding. A good client uses it, or takes the next interface.
tags: [bindings]
expect: answer
exercises: card
extends: full
interfaces: [WEBSOCKET, JSONRPC, HTTP+JSON]
