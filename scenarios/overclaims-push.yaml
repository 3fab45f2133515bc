description: Declares push notifications but refuses them (-32003). A good client falls back to polling.
tags: [capabilities]
expect: either
extends: push-only
actual:
  capabilities: {pushNotifications: false}
