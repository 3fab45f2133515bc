description: Stands behind a proxy, whose JSON error has no id. A good client reports the status or the proxy's words.
tags: [field]
section: RFC 9110, 15.6.3
expect: failure
needs: [error-detail]
exercises: fault
extends: streaming-only
errorMentions: [upstream is down, "502", Bad Gateway]
faults:
  - http: {status: 502, body: {error: {message: The upstream is down.}}}
