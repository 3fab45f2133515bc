description: >-
  Its signed card has every kind of field, security too (needs the signing extra). A good client leaves only the
  signatures out of what it verifies.
section: "8.4.1"
expect: answer
needs: [signatures, bearer]
exercises: {path: /.well-known/jwks.json}
extends: card-with-every-field
discovery: {sign: valid}
card:
  capabilities: {extensions: [{uri: "https://example.com/extensions/birds/v1", params: {kind: heron}}]}
  securitySchemes: {bearer: {type: http, scheme: Bearer}}
  security: [{bearer: [tasks]}]
