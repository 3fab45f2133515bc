description: Refuses a contextId that it never gave. A good client leaves it out of its first message.
tags: [field]
section: "3.4.1"
expect: either
needs: [quirks]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: streaming-only
rules:
  - when: {request: [message: {contextId: null}, message: {contextId: ""}]}
  - error: {code: InvalidParams, message: This agent makes its own context ids.}
