description: Its extended card withdraws streaming. A good client that fetches that card then goes by it.
section: "3.1.11"
expect: answer
needs: [extended-card]
exercises: {operation: GetExtendedAgentCard}
card:
  capabilities: {streaming: true, extendedAgentCard: true}
extendedCard:
  capabilities: {streaming: false}
