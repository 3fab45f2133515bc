description: >-
  Speaks only HTTP+JSON, ends its stream early, and refuses polls. A good client subscribes over this binding too.
section: "11.3.2"
expect: either
needs: [http-json, resubscribe]
exercises: fault
extends: no-polls-while-running
interfaces: [HTTP+JSON]
