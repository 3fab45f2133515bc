description: Data spans several lines, with event and id fields. A good client joins the lines before it parses.
tags: [field]
section: HTML Standard, 9.2.6
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
faults:
  - sse: {multiline: true, fields: true}
