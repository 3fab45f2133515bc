description: Declares every optional capability false. A good client sends plainly and polls.
tags: [capabilities]
section: "3.3.4"
expect: answer
exercises: send
card:
  capabilities: {streaming: false, pushNotifications: false, extendedAgentCard: false}
