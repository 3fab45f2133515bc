description: >-
  Beside ordinary data, it gives an empty object, false and zero. A good client does not take them for absent.
section: "4.1.6"
expect: answer
needs: [data]
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {parts: [Nothing was found., data: {found: 0}, data: {}, data: false, data: 0]}
