description: Works for a moment, and then its notifications are lost. A good client goes on polling while it waits.
section: "4.3.3"
expect: either
needs: [push-fallback]
exercises: webhook-and-poll
extends: push-only
faults: [{when: {operation: Webhook}, skip: 1, webhook: omit}]
rules: [{steps: [working, {wait: 500ms}, artifact]}]
