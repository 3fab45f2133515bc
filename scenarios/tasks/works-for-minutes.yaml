description: >-
  Works for 150 s, so run it with --timeout 200. A good client asks for the task at once and polls, or waits that
  long.
tags: [field, opt-in]
section: "3.2.2"
expect: answer
needs: [patience]
exercises: send
extends: emissar
pace: clock
rules:
  - steps:
      - working
      - wait: 150s
      - artifact
