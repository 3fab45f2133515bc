description: >-
  Stands behind a proxy that answers 504 with a page. A good client reports the status, and not a parser's error.
tags: [field]
section: RFC 9110, 15.6.5
expect: failure
needs: [error-detail]
exercises: fault
extends: emissar
errorMentions: ["504", Gateway Time]
faults:
  - http: {status: 504, body: <html><h1>Gateway Timeout</h1></html>}
