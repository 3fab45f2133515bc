description: Needs any bearer token. A good client sends it with every request.
tags: [security]
expect: either
exercises: card
extends: streaming-only
card:
  securitySchemes:
    bearer: {httpAuthSecurityScheme: {scheme: Bearer}}
  securityRequirements: [{schemes: {bearer: {list: []}}}]
