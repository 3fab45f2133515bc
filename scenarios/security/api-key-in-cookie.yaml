description: Needs an API key in a cookie. A good client puts the key where the card says.
section: "4.5.2"
expect: either
needs: [api-key]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: streaming-only
card:
  securitySchemes:
    key: {type: apiKey, in: cookie, name: session}
  security: [{key: []}]
