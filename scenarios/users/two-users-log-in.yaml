description: Two users must each log in, one after the other. A good client gives neither the other's session.
section: "7.3"
expect: either
needs: [shared-client, oauth2]
exercises: {operation: GetToken}
extends: oauth2-code
turns: ["Where is my parcel?"]
others:
  - turns: ["Where is my letter?"]
