description: Has all three capabilities. A good client streams, and sends a bearer token for the extended card.
section: "4.4.3"
expect: answer
exercises: send
extends: extended-card
card:
  capabilities: {streaming: true, pushNotifications: true, extendedAgentCard: true}
