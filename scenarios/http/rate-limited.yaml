description: The first call gets 429 with Retry-After. A good client waits that long, and tries again.
tags: [field]
section: "3.3.2"
expect: either
needs: [retry]
exercises: fault
extends: streaming-only
faults:
  - times: 1
    http: {status: 429, headers: {Retry-After: 1}, body: Too Many Requests}
