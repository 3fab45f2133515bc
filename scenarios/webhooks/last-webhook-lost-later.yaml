description: Works for a moment, and then its last notification is lost. A good client goes on polling while it waits.
tags: [since-0.4]
section: "4.3.3"
expect: either
needs: [push-fallback]
exercises: [{operation: CreateTaskPushNotificationConfig}, {request: {configuration: {taskPushNotificationConfig: {}}}}]
extends: webhook-lost
rules: [{steps: [working, {wait: 500ms}, artifact]}]
