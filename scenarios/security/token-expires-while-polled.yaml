description: Returns early, and the token expires before a poll. A good client gets a new one, and polls on.
section: "7.3"
expect: either
needs: [oauth2, polling]
exercises: {operation: GetToken}
extends: oauth2-code
card: {capabilities: {streaming: false}}
actual: {blocking: false}
faults:
  - {when: {operation: GetTask}, times: 1, expire: tokens}
