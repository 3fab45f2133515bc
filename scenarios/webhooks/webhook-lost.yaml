description: The webhook for the final state never arrives. A good client also polls.
tags: [field]
section: "4.3.3"
expect: either
needs: [push-fallback]
exercises: webhook-and-poll
extends: push-only
faults:
  - when: {operation: Webhook, state: completed}
    webhook: omit
