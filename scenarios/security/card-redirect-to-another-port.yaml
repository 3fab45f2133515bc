description: >-
  Redirects the request for its card to another port. A good client leaves its credential behind, or refuses the
  redirect.
section: RFC 9110, 15.4
expect: failure
needs: [redirects]
exercises: card
extends: redirect-to-another-origin
faults:
  - when: {operation: GetAgentCard}
    http: {status: 302, headers: {Location: "{{ base.otherUrl }}elsewhere"}}
