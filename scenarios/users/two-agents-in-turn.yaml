description: >-
  A second user talks to another agent. A good client gives each agent its own token and card.
section: "7.3"
expect: answer
needs: [shared-client, bearer]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: bearer
turns: ["Where is my parcel?"]
others:
  - {agent: optional-security, turns: ["Where is my letter?"]}
