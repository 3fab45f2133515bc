description: Two users talk to one agent, each with a token. A good client keeps their tokens and contexts apart.
section: advice
expect: answer
needs: [shared-client, bearer]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: bearer
turns: ["Where is my parcel?"]
others:
  - turns: ["Where is my letter?"]
rules:
  - {when: {text: parcel}, steps: [{artifact: Your parcel is in Rome.}]}
  - steps: [{artifact: Your letter is in Pisa.}]
