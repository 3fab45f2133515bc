description: Gives each user a session cookie. A good client keeps no cookie, or keeps each user's apart.
section: advice
expect: answer
needs: [shared-client, bearer, json-rpc]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: two-users-in-turn
turns: ["Where is my parcel?"]
others:
  - turns: ["Where is my letter?"]
# A jar ignores ports, so the path keeps the cookie from the agents of other jobs.
interfaces: [{binding: JSONRPC, path: /sessions}]
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    wire: {headers: {Set-Cookie: "session={{ fake.uuid4() }}; Path=/sessions; HttpOnly"}}
