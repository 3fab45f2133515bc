description: Returns a working task even to a blocking send. A good client checks the state and polls.
tags: [capabilities, field]
section: "3.2.2"
expect: either
needs: [polling]
exercises: send
extends: emissar
actual:
  blocking: false
