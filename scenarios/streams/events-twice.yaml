description: Sends each event twice. A good client shows the answer once.
tags: [field]
section: "3.5.2"
expect: either
needs: [quirks, streaming]
exercises: fault
extends: streaming-only
faults:
  - events: {repeat: 2}
