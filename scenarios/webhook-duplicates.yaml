description: Every webhook arrives twice. A good client handles each event once.
tags: [field]
expect: answer
extends: push-only
faults:
  - when: {operation: Webhook}
    webhook: duplicate
