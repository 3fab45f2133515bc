description: Has a tenant and webhooks. A good client names the tenant in its push config too.
section: "8.3.2"
expect: answer
needs: [webhooks, protocol-1.0]
exercises: [{operation: CreateTaskPushNotificationConfig}, {request: {configuration: {taskPushNotificationConfig: {}}}}]
extends: push-only
interfaces: [{binding: JSONRPC, tenant: acme}, {binding: HTTP+JSON, tenant: acme}]
