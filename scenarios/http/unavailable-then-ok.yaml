description: Answers 503 twice, and then works. A good client retries a few times.
tags: [field]
section: "3.3.2"
expect: either
needs: [retry]
exercises: fault
extends: streaming-only
faults:
  - times: 2
    http: {status: 503, body: Service Unavailable}
