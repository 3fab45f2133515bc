description: Speaks only 0.3, so each notification is the whole task. A good client acknowledges those.
section: A2A 0.3, 9.5
expect: either
needs: [webhooks, protocol-0.3]
exercises: [{operation: CreateTaskPushNotificationConfig}, {request: {configuration: {taskPushNotificationConfig: {}}}}]
extends: push-only
versions: ["0.3"]
rules: [{steps: [working, {wait: 500ms}, artifact]}]
