description: >-
  Two users with a token each wait for their tasks at the same time. A good client polls each with its own token.
section: "7.3"
expect: answer
needs: [shared-client, polling, bearer]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: bearer-in-polls
turns: ["Where is my parcel?"]
others:
  - turns: ["Where is my letter?"]
together: true
rules:
  - {when: {text: parcel}, steps: [working, hold, working, {artifact: Your parcel is in Rome.}]}
  - steps: [working, hold, working, {artifact: Your letter is in Pisa.}]
