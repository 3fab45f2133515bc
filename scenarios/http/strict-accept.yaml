description: >-
  Answers 406 where Accept rules out the type of its reply. A good client accepts events for a stream, and JSON
  otherwise.
tags: [field]
section: RFC 9110, 12.5.1
expect: answer
exercises: send
extends: streaming-only
faults:
  - when: {operation: SendStreamingMessage, headers: {accept: application/json}}
    http: 406
  - when: {operation: [SendMessage, GetTask, GetAgentCard], headers: {accept: text/event-stream}}
    http: 406
