description: Needs any bearer token. A good client sends it with every request.
section: "7.3"
expect: either
needs: [bearer]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: streaming-only
card:
  securitySchemes:
    bearer: {httpAuthSecurityScheme: {scheme: Bearer}}
  securityRequirements: [{schemes: {bearer: {list: []}}}]
