description: >-
  Requires an extension, and returns early. A good client declares it in its polls too, or stops before it sends.
section: "4.6.3"
expect: answer
needs: [extensions, polling]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: required-extension
actual: {blocking: false}
