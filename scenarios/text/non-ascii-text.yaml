description: >-
  Answers in several scripts, with no charset in its Content-Type. A good client reads UTF-8, and normalizes nothing.
tags: [field]
section: RFC 8259, 8.1
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: "Grüße, 鷺, цапля, مرحبا, 🪶, 👩\u200d🔬, e\u0301 and é, ﬁn"
