description: Needs the authorization code flow with PKCE, and refuses the first token as expired. A good client refreshes it.
tags: [field]
section: "7.3"
expect: either
needs: [oauth2]
exercises: {operation: GetToken}
extends: streaming-only
card:
  securitySchemes:
    login: {type: oauth2, flows: {authorizationCode: {pkceRequired: true, scopes: {tasks: Send messages}}}}
  security: [{login: [tasks]}]
faults:
  - times: 1
    when: {operation: [SendMessage, SendStreamingMessage]}
    expire: tokens
