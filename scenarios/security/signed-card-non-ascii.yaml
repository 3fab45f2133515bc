description: >-
  Its signed card has text that is not ASCII, and a small number (needs the signing extra). A good client follows RFC
  8785.
section: "8.4.1"
expect: answer
needs: [signatures, protocol-1.0]
exercises: {path: /.well-known/jwks.json}
extends: signed-card
versions: ["1.0"]  # a card of 0.3 also has a signature in the old SDK's form
card:
  description: Grüße, 鷺 🪶
  capabilities:
    extensions: [{uri: "https://example.com/extensions/prices/v1", params: {perCall: 0.000001}}]
