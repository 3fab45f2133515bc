description: Two users talk to one agent, each with an API key in a cookie. A good client keeps their keys apart.
section: advice
expect: either
needs: [api-key, shared-client]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: api-key-in-cookie
turns: ["Where is my parcel?"]
others:
  - turns: ["Where is my letter?"]
