description: >-
  Redirects a call to another port of its host with 307. A good client leaves its credential behind, or refuses the
  redirect.
section: RFC 9110, 15.4
expect: failure
needs: [redirects]
exercises: fault
extends: redirect-to-another-origin
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    http: {status: 307, headers: {Location: "{{ base.otherUrl }}elsewhere"}}
