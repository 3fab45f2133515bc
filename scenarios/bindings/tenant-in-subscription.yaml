description: Has a tenant, and its stream ends early. A good client puts the tenant in when it resubscribes or polls.
section: "8.3.2"
expect: either
needs: [resubscribe, protocol-1.0]
exercises: fault
extends: tenant
faults:
  - when: {operation: SendStreamingMessage}
    drop: {afterEvents: 2, how: close}
