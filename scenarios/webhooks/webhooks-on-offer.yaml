description: Sends webhooks, and nothing goes wrong. A good client gives a webhook, and takes its notifications.
section: "4.3.3"
expect: answer
needs: [webhooks]
exercises: notified
extends: push-only
rules: [{steps: [hold, working, hold, artifact]}]
