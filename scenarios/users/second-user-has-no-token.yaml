description: Takes a token or none, and its second user has none. A good client does not send the first user's.
section: advice
expect: answer
needs: [shared-client]
exercises: send
extends: two-users-in-turn
card: {securityRequirements: [{schemes: {bearer: {list: []}}}, {}]}
turns: ["Where is my parcel?"]
others:
  - {turns: ["Where is my letter?"], token: null}
faults:
  - when:
      headers: [{Authorization: Bearer None}, {Authorization: Bearer null}, {Authorization: Bearer undefined}]
    http: {status: 401, headers: {WWW-Authenticate: 'Bearer error="invalid_token"'}}
