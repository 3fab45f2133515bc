description: >-
  An agent on a2a-sdk 0.3, which ignores A2A-Version and does not know the methods of 1.0 (-32601).
  A good client speaks 0.3, and does not wait for -32009 to fall back.
tags: [field]
section: "3.6.3"
expect: either
needs: [protocol-0.3, json-rpc]
exercises: card
extends: streaming-only
versions: ["0.3"]
interfaces: [JSONRPC]
discovery:
  paths: [/.well-known/agent-card.json, /.well-known/agent.json]
actual:
  versionHeader: ignored
  inputModes: ["*/*"]
  outputModes: ["*/*"]
faults:   # where that SDK refuses with another code
  - when: {operation: [SendMessage, SendStreamingMessage, SubscribeToTask], version: "0.3", state: [completed, failed, canceled, rejected]}
    error: {code: InvalidParams, message: The task is in a terminal state.}
  - when: {operation: [CreateTaskPushNotificationConfig, GetExtendedAgentCard], version: "0.3"}
    error: {code: Internal, message: The agent does not support this.}
  - when: {operation: [GetTaskPushNotificationConfig, ListTaskPushNotificationConfigs, DeleteTaskPushNotificationConfig], version: "0.3"}
    error: UnsupportedOperation
