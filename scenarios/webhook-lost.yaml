description: The webhook for the final state never arrives. A good client also polls.
tags: [field]
expect: either
extends: push-only
faults:
  - when: {operation: Webhook, state: completed}
    webhook: omit
