description: >-
  Works for 150 s, so run it with --timeout 200. A good client does not give up after a fixed number of polls, or after
  a minute or two of waiting.
tags: [field, opt-in]
section: "3.2.2"
expect: either
exercises: send
extends: emissar
pace: clock
rules:
  - steps:
      - working
      - wait: 150s
      - artifact
