description: Works for 4 s, and does not stream. A good client waits or polls that long.
tags: [field]
section: "3.2.2"
expect: answer
exercises: send
extends: emissar
pace: clock
rules:
  - steps:
      - working
      - wait: 4s
      - artifact
