description: >-
  What the official TCK expects of an agent, chosen by messageId prefix (needs the grpc extra).
  For any other message, a good client meets a plain echo.
tags: [conformance]
card:
  # No extended card: the TCK asks for it without credentials, which section 13.3 forbids serving.
  capabilities: {streaming: true, pushNotifications: true, extendedAgentCard: false}
interfaces: [JSONRPC, HTTP+JSON, GRPC]
pace: clock
rules:
  - when: {messageId: tck-complete-task}
    steps: [{status: completed, text: Hello from TCK}]
  - when: {messageId: tck-artifact-text}
    steps: [artifact: Generated text content]
  - when: {messageId: tck-artifact-file-url}
    steps: [artifact: {url: "https://example.com/output.txt", filename: output.txt, mediaType: text/plain}]
  - when: {messageId: [tck-artifact-file, tck-stream-artifact-file]}
    steps: [working, artifact: {raw: QSBmaWxlLg==, filename: output.txt, mediaType: text/plain}]
  - when: {messageId: tck-artifact-data}
    steps: [artifact: {data: {key: value, count: 42}}]
  - when: {messageId: tck-message-response}
    reply: Direct message response
  - when: {messageId: tck-input-required}
    steps: [input-required]
  - when: {messageId: tck-reject-task}
    steps: [rejected]
  - when: {messageId: tck-stream-artifact-text}
    steps: [working, artifact: Streamed text content]
  - when: {messageId: tck-stream-artifact-chunked}
    steps: [working, artifact: {parts: ["chunk-1 ", chunk-2], chunks: 2}]
  - when: {messageId: test-resubscribe-message-id}
    steps: [working, wait: 4s]
