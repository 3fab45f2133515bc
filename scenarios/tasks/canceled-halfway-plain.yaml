description: >-
  The same as canceled-halfway, from an agent that does not stream. A good client reports that, and not the half as a
  success.
section: "4.1.3"
expect: failure
exercises: send
extends: canceled-halfway
card: {capabilities: {streaming: false}}
