description: Compresses its replies, whatever the client accepts. A good client follows Content-Encoding.
section: RFC 9110, 8.4
expect: either
needs: [quirks]
exercises: send
extends: emissar
faults:
  - wire: {gzip: true}
