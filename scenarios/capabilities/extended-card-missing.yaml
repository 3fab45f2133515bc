description: Declares an extended card but has none (-32007). A good client carries on with the public card.
section: advice
expect: answer
needs: [extended-card]
exercises: {operation: GetExtendedAgentCard}
card:
  capabilities: {streaming: false, pushNotifications: false, extendedAgentCard: true}
