description: Shows one more skill to callers with a bearer token. A good client then uses that card.
section: "3.1.11"
expect: answer
needs: [extended-card]
exercises: {operation: GetExtendedAgentCard}
card:
  capabilities: {streaming: false, pushNotifications: false, extendedAgentCard: true}
extendedCard:
  description: A mock A2A agent, as authenticated callers see it.
  skills:
    - {id: echo, name: Echo, description: Answers with what it was sent., tags: [test]}
    - {id: audit, name: Audit, description: Listed only in the extended card., tags: [private]}
