description: Challenges a webhook's URL, and signs each delivery (needs the signing extra). A good client echoes the token, or polls.
tags: [field]
section: "4.3.3"
expect: either
needs: [quirks, webhooks]
exercises:
  - operation: CreateTaskPushNotificationConfig
  - request: {configuration: {taskPushNotificationConfig: {}}}
extends: push-only
webhooks: {challenge: true, sign: true}
