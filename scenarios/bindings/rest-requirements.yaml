description: >-
  Speaks only HTTP+JSON, returns early, and needs a token and an extension. A good client sends both over this binding
  too.
section: "7.3"
expect: answer
needs: [http-json, bearer, extensions, polling]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: bearer-in-polls
interfaces: [HTTP+JSON]
card:
  capabilities: {extensions: [{uri: "https://example.com/extensions/receipts/v1", required: true}]}
