description: Every webhook arrives twice. A good client handles each event once.
tags: [field]
section: "4.3.3"
expect: answer
needs: [webhooks]
exercises:
  - operation: CreateTaskPushNotificationConfig
  - request: {configuration: {taskPushNotificationConfig: {}}}
extends: push-only
faults:
  - when: {operation: Webhook}
    webhook: duplicate
