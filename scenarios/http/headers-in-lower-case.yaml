description: Writes content-type in lower case, as uvicorn does. A good client finds a header in any case.
tags: [field]
section: RFC 9110, 5.1
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
faults:
  - when: {operation: [SendStreamingMessage, SubscribeToTask]}
    wire: {headers: {content-type: text/event-stream}}
