description: Lets its tokens expire in each turn, and takes a refresh token only once. A good client keeps the newest.
tags: [conversations]
section: RFC 6749, 6
expect: either
needs: [oauth2, context]
exercises: {operation: GetToken}
extends: oauth2-code
actual: {inputModes: ["*/*"]}
turns: [Name a bird, And another, And a third]
faults:
  - {when: {text: And another}, times: 1, expire: tokens}
  - {when: {text: And a third}, times: 1, expire: tokens}
