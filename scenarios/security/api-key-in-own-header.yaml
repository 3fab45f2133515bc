description: Needs an API key in a header with an unusual name. A good client takes that name from the card.
section: "4.5.2"
expect: either
needs: [api-key]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: streaming-only
card:
  securitySchemes:
    partner: {apiKeySecurityScheme: {location: header, name: Partner-Subscription-Key}}
  securityRequirements: [{schemes: {partner: {list: []}}}]
