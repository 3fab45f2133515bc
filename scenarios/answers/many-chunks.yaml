description: Streams 300 chunks of a few characters each. A good client has no small limit on events.
section: "4.2.2"
expect: answer
needs: [streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {text: "{{ fake.sentence(400, false) }}", chunks: 300}
