description: >-
  Speaks only HTTP+JSON, returns early, and wants its API key in the query. A good client adds the key to a poll's own
  query.
section: "4.5.2"
expect: either
needs: [http-json, api-key, polling]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: api-key-in-query
interfaces: [HTTP+JSON]
card: {capabilities: {streaming: false}}
actual: {blocking: false}
