description: Streams, but has no webhooks. A good client streams and registers no push config.
section: "3.1.2"
expect: answer
needs: [streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
card:
  capabilities: {streaming: true, pushNotifications: false, extendedAgentCard: false}
