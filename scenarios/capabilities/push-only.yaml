description: Sends webhooks, but does not stream. A good client registers a webhook or polls.
section: "3.3.4"
expect: answer
exercises: send
card:
  capabilities: {streaming: false, pushNotifications: true, extendedAgentCard: false}
