description: Declares a scheme of every kind, and also lets in callers with none. A good client reads that card.
tags: [field]
section: "4.5.1"
expect: answer
exercises: card
extends: streaming-only
card:
  securitySchemes:
    bearer: {type: http, scheme: bearer, bearerFormat: JWT, description: A token}
    key: {type: apiKey, in: header, name: X-API-Key}
    oauth: {type: oauth2, flows: {clientCredentials: {scopes: {read: Read tasks}}}}
    login: {type: openIdConnect}
    certificate: {type: mutualTLS}
  security: [{bearer: []}, {key: [], certificate: []}, {oauth: [read]}, {}]
