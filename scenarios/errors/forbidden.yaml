description: Answers 403 with JSON that is no JSON-RPC. A good client reports a failure, and does not retry for ever.
section: "3.3.2"
expect: failure
exercises: fault
extends: streaming-only
faults:
  - http: {status: 403, body: {detail: Not allowed.}}
