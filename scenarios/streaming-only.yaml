description: Streams, but has no webhooks. A good client streams and registers no push config.
tags: [capabilities]
expect: answer
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
card:
  capabilities: {streaming: true, pushNotifications: false, extendedAgentCard: false}
