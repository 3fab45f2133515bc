description: Speaks only 0.3, and requires an API key and an extension. A good client reads both in that version's form.
section: A2A 0.3, 5.5
expect: either
needs: [protocol-0.3, api-key, extensions]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: required-extension
versions: ["0.3"]
card:
  securitySchemes: {key: {type: apiKey, in: header, name: X-API-Key}}
  security: [{key: []}]
faults:
  - when: {headers: {x-a2a-extensions: null}, operation: [SendMessage, SendStreamingMessage]}
    error: {code: InvalidRequest, message: Name the extension in X-A2A-Extensions.}
