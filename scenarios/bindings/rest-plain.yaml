description: Prefers HTTP+JSON, does not stream, and labels its replies application/a2a+json. A good client reads them.
section: "11.1"
expect: answer
needs: [http-json]
exercises: {binding: HTTP+JSON}
extends: emissar
interfaces: [HTTP+JSON, JSONRPC]
