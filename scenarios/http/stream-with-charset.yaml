description: >-
  Its stream's Content-Type has a charset, as the Python server writes it. A good client compares only the type.
tags: [field]
section: RFC 9110, 8.3.1
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
faults:
  - when: {operation: [SendStreamingMessage, SubscribeToTask]}
    wire: {headers: {Content-Type: text/event-stream; charset=utf-8}}
