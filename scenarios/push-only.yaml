description: Sends webhooks, but does not stream. A good client registers a webhook or polls.
tags: [capabilities]
expect: answer
exercises: send
card:
  capabilities: {streaming: false, pushNotifications: true, extendedAgentCard: false}
