description: >-
  Its card does not verify (needs the signing extra), and the user tries twice. A good client refuses both times.
section: "8.4.3"
expect: failure
needs: [signatures, recovery]
exercises: {path: /.well-known/jwks.json}
extends: tampered-card
actual: {inputModes: ["*/*"]}
turns: [Name a bird, Try once more]
