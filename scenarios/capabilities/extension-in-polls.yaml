description: >-
  Requires an extension, and returns early. A good client declares it in its polls too, or stops before it sends.
section: "3.3.4"
expect: answer
needs: [extensions, polling]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: required-extension
actual: {blocking: false}
