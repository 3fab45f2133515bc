description: Its text has U+2028 and U+0085, which JSON need not escape. A good client ends a line only at CR or LF.
tags: [field]
section: HTML Standard, 9.2.5
expect: answer
needs: [streaming]
exercises: {operation: [SendStreamingMessage, SubscribeToTask]}
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: "One\u2028two\u2029three\u0085four"
