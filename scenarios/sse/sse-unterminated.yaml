description: Its last event has no blank line after it, so a strict parser drops it. A good client then polls.
tags: [field]
section: HTML Standard, 9.2.6
expect: either
needs: [quirks, streaming]
exercises: fault
extends: streaming-only
faults:
  - wire: {framing: unterminated}
