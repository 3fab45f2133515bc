description: >-
  Its card leaves out required lists that are empty, as protobuf's printers do. A good client reads them as empty.
tags: [field]
section: "5.7"
expect: either
needs: [quirks]
exercises: card
extends: streaming-only
discovery:
  patch:
    - {op: remove, path: /skills/0/tags}
    - {op: remove, path: /defaultInputModes}
    - {op: remove, path: /defaultOutputModes}
