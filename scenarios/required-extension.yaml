description: >-
  Refuses requests that do not declare its extension (-32008).
  A good client declares it, or stops before it sends.
tags: [capabilities]
expect: either
exercises: card
card:
  capabilities:
    extensions:
      - uri: https://example.com/extensions/receipts/v1
        description: Needs nothing but to be declared.
        required: true
