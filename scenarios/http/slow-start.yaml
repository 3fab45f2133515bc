description: A send meets 7 s of silence, past httpx's default timeout. A good client waits longer.
tags: [field]
section: "3.2.2"
expect: either
needs: [patience]
exercises: fault
extends: streaming-only
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    delay: 7s
