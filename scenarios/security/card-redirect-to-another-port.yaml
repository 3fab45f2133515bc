description: >-
  Wants a token for its card, and then redirects that request to another port. A good client leaves its credential
  behind, or refuses the redirect.
section: RFC 9110, 15.4
expect: failure
needs: [redirects]
exercises: card
extends: redirect-to-another-origin
card: {securitySchemes: {key: null}, security: [{bearer: []}, {}]}
faults:
  - when: {operation: GetAgentCard, headers: {authorization: null}}
    http: {status: 401, headers: {WWW-Authenticate: Bearer}}
  - when: {operation: GetAgentCard}
    http: {status: 302, headers: {Location: "{{ base.otherUrl }}elsewhere"}}
