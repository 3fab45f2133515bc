description: A second user talks to an agent that cannot stream. A good client goes by that agent's own card.
section: "3.3.4"
expect: answer
needs: [shared-client, streaming]
exercises: send
extends: streaming-only
turns: ["Where is my parcel?"]
others:
  - {agent: emissar, turns: ["Where is my letter?"]}
