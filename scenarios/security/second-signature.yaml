description: >-
  Only its card's later signatures verify, as when keys rotate (needs the signing extra). A good client tries each.
section: "8.4.3"
expect: either
needs: [quirks, signatures]
exercises: {path: /.well-known/jwks.json}
extends: signed-card
discovery:
  patch:
    - {op: copy, from: /signatures/0, path: /signatures/0}
    - {op: replace, path: /signatures/0/signature, value: "{{ 'Q' * 86 }}"}
