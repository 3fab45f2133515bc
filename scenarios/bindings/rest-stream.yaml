description: Prefers HTTP+JSON, whose events have no envelope. A good client joins their chunks.
section: "11.7"
expect: answer
needs: [http-json]
exercises: {binding: HTTP+JSON}
extends: streaming-only
interfaces: [HTTP+JSON, JSONRPC]
rules:
  - steps:
      - working
      - artifact: {text: Eleven herons left at dawn., chunks: 3}
