description: Declares an extended card but has none (-32007). A good client carries on with the public card.
tags: [capabilities]
section: "3.1.11"
expect: answer
exercises: {operation: GetExtendedAgentCard}
card:
  capabilities: {streaming: false, pushNotifications: false, extendedAgentCard: true}
