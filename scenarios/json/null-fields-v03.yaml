description: >-
  Writes null for optional fields in protocol 0.3, whose schema forbids that. A good client reads null as absent, or
  fails cleanly.
tags: [field]
section: "5.7"
expect: either
needs: [quirks, protocol-0.3]
exercises: fault
extends: null-fields
versions: ["0.3"]
