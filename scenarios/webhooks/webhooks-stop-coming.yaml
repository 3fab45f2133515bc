description: Works for a moment, and then its notifications are lost. A good client goes on polling while it waits.
section: "4.3.3"
expect: either
needs: [push-fallback]
exercises: [{operation: CreateTaskPushNotificationConfig}, {request: {configuration: {taskPushNotificationConfig: {}}}}]
extends: push-only
actual: {blocking: false} # or a blocking send would bring the answer, with no need for the webhook
faults: [{when: {operation: Webhook}, skip: 1, webhook: omit}]
rules: [{steps: [working, {wait: 500ms}, artifact]}]
