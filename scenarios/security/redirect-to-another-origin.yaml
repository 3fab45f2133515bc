description: >-
  Redirects a call to another host with 307, and takes an API key or a token. A good client leaves its credential
  behind, or refuses the redirect.
section: RFC 9110, 15.4
expect: failure
needs: [redirects]
exercises: fault
extends: streaming-only
card:
  securitySchemes: {key: {type: apiKey, in: header, name: Heron-Pass}, bearer: {type: http, scheme: bearer}}
  security: [{key: []}, {bearer: []}, {}]
routes:
  /elsewhere: {status: 403, body: This is not the agent.}
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    http: {status: 307, headers: {Location: "{{ base.url | replace(base.host, 'localhost') }}elsewhere"}}
