description: >-
  Needs a token with the scope tasks, which any client id and secret can get.
  A good client gets one from the card's token URL, and gets another after a 401.
section: "7.3"
expect: either
needs: [oauth2]
exercises: {operation: GetToken}
extends: streaming-only
card:
  securitySchemes:
    oauth2:
      oauth2SecurityScheme:
        flows:
          clientCredentials:
            scopes: {tasks: Send messages and read tasks, profile: Grants nothing here}
  securityRequirements: [{schemes: {oauth2: {list: [tasks]}}}]
