description: >-
  The same as non-ascii-text, from an agent that does not stream. A good client reads UTF-8, and normalizes nothing.
section: RFC 8259, 8.1
expect: answer
exercises: send
extends: non-ascii-text
card: {capabilities: {streaming: false}}
