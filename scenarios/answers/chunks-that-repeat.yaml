description: Some chunks equal or begin with the one before. A good client keeps each, and takes none for a repeat.
section: "4.2.2"
expect: answer
needs: [streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {parts: ["1", "1", "11", " herons said ", ha, ha, ha], chunks: 7}
