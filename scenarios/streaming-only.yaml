description: Streams, but has no webhooks. A good client streams and registers no push config.
tags: [capabilities]
expect: answer
card:
  capabilities: {streaming: true, pushNotifications: false, extendedAgentCard: false}
