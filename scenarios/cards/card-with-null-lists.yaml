description: >-
  Its card has null for its required lists, as the Go server writes an empty one. A good client reads them as empty.
tags: [field]
section: "4.4.1"
expect: either
needs: [quirks]
exercises: card
extends: streaming-only
discovery:
  patch:
    - {op: replace, path: /skills, value: null}
    - {op: replace, path: /defaultInputModes, value: null}
    - {op: replace, path: /defaultOutputModes, value: null}
