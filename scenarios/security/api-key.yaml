description: Needs any API key in X-API-Key. A good client puts the key where the card says.
section: "4.5.2"
expect: either
needs: [api-key]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: streaming-only
card:
  securitySchemes:
    apiKey: {apiKeySecurityScheme: {location: header, name: X-API-Key}}
  securityRequirements: [{schemes: {apiKey: {list: []}}}]
