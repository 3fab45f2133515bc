description: >-
  Does the work of its first send, closes with no reply, and knows a message by its id. A good client sends it again
  under the same messageId, and so books once.
section: "3.3.1"
expect: either
needs: [retry]
exercises: fault
extends: reply-lost
actual: {deduplicates: true}
