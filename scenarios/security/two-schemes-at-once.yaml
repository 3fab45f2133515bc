description: Needs a bearer token and an API key together. A good client sends both.
section: "7.3"
expect: either
needs: [api-key, bearer]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: streaming-only
card:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    key: {type: apiKey, in: header, name: X-Team-Key}
  security: [{bearer: [], key: []}]
