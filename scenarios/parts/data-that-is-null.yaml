description: >-
  One data part is null, which 1.0 allows and many libraries cannot tell from no data. A good client keeps it.
section: "4.1.6"
expect: either
needs: [quirks, data, protocol-1.0]
exercises: send
extends: streaming-only
versions: ["1.0"]
rules:
  - steps:
      - working
      - artifact: {parts: [Nothing was found., data: {found: 0}, data: null]}
