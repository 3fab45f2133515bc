description: >-
  Has one interface, and the token expires just before the send. A good client gets a new one, and repeats that same
  request.
section: "7.3"
expect: either
needs: [oauth2, json-rpc]
exercises: {operation: GetToken}
extends: oauth2-code
interfaces: [JSONRPC]
