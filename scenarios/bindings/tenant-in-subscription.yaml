description: Has a tenant, and its stream ends early. A good client puts the tenant in when it resubscribes or polls.
tags: [bindings]
section: "8.3.2"
expect: either
exercises: fault
extends: tenant
faults:
  - when: {operation: SendStreamingMessage}
    drop: {afterEvents: 2, how: close}
