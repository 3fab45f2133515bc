description: The first call gets 503 with a date in Retry-After, which has passed. A good client tries again.
section: RFC 9110, 10.2.3
expect: either
needs: [retry]
exercises: fault
extends: streaming-only
faults:
  - times: 1
    http: {status: 503, headers: {Retry-After: "Wed, 01 Jan 2025 00:00:00 GMT"}}
