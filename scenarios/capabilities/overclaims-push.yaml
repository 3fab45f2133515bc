description: Declares push notifications but refuses them (-32003). A good client falls back to polling.
section: "3.3.4"
expect: either
needs: [push-fallback]
exercises:
  - operation: CreateTaskPushNotificationConfig
  - request: {configuration: {taskPushNotificationConfig: {}}}
extends: push-only
actual:
  capabilities: {pushNotifications: false}
