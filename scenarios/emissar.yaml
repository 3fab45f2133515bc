description: Declares every optional capability false. A good client sends plainly and polls.
tags: [capabilities]
expect: answer
exercises: send
card:
  capabilities: {streaming: false, pushNotifications: false, extendedAgentCard: false}
