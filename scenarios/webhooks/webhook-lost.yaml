description: The webhook for the final state never arrives. A good client also polls.
tags: [field]
section: "4.3.3"
expect: either
needs: [push-fallback]
exercises:
  - operation: CreateTaskPushNotificationConfig
  - request: {configuration: {taskPushNotificationConfig: {}}}
extends: push-only
actual: {blocking: false} # or a blocking send would bring the answer, with no need for the webhook
faults:
  - when: {operation: Webhook, state: completed}
    webhook: omit
