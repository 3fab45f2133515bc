# From agno-agi/agno#10165 on github.com.
description: The card's URL takes only the streaming method.
extends: streaming-only
interfaces: [{binding: JSONRPC, path: "/v1/message:stream"}]
faults:
  - when: {operation: [SendMessage, GetTask, CancelTask]}
    http: {status: 400, body: {detail: Only streaming is served here.}}
