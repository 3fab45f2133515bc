description: >-
  Its signed card also has fields at their defaults (needs the signing extra). A good client removes those before it
  verifies.
section: "8.4.3"
expect: answer
needs: [signatures, protocol-1.0]
exercises: {path: /.well-known/jwks.json}
extends: signed-card
versions: ["1.0"]
discovery:
  patch:
    - {op: add, path: /capabilities/extensions, value: []}
    - {op: add, path: /supportedInterfaces/0/tenant, value: ""}
