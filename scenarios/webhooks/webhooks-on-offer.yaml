description: Sends webhooks, and nothing goes wrong. A good client gives a webhook, and takes its notifications.
section: "4.3.3"
expect: answer
needs: [webhooks]
exercises: [{operation: CreateTaskPushNotificationConfig}, {request: {configuration: {taskPushNotificationConfig: {}}}}]
extends: push-only
