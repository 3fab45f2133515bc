description: Prefers gRPC (needs the grpc extra). A good client uses it, or takes the next interface.
tags: [bindings]
expect: answer
exercises: card
extends: full
interfaces: [GRPC, JSONRPC, HTTP+JSON]
