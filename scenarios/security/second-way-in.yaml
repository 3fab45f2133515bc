description: >-
  Takes a client certificate, or else a bearer token. A good client uses the way that it has credentials for.
section: "7.3"
expect: either
needs: [bearer]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: streaming-only
card:
  securitySchemes:
    certificate: {type: mutualTLS}
    bearer: {type: http, scheme: bearer}
  security: [{certificate: []}, {bearer: []}]
