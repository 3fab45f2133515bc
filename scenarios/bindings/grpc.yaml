description: Prefers gRPC (needs the grpc extra). A good client uses it, or takes the next interface.
section: "8.3.2"
expect: answer
exercises: card
extends: full
interfaces: [GRPC, JSONRPC, HTTP+JSON]
