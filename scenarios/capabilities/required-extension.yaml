description: >-
  Refuses requests that do not declare its extension (-32008).
  A good client declares it, or stops before it sends.
section: "3.3.4"
expect: either
needs: [extensions]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
card:
  capabilities:
    extensions:
      - uri: https://example.com/extensions/receipts/v1
        description: Needs nothing but to be declared.
        required: true
