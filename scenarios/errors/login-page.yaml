description: Every call gets HTTP 200 with an HTML page. A good client reports a failure, not an empty answer.
tags: [field]
section: advice
expect: failure
exercises: fault
extends: streaming-only
faults:
  - http: {status: 200, body: "<!doctype html><title>Sign in</title><h1>Please sign in</h1>"}
