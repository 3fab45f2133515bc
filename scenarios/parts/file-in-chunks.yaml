description: >-
  Streams a file in chunks, each with padding of its own. A good client decodes each chunk before it joins them.
section: "4.2.2"
expect: answer
needs: [files, streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {raw: iVBORw0KGgoAAP/+/fv/AA==, filename: heron.png, mediaType: image/png, chunks: 4}
