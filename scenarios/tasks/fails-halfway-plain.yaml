description: >-
  The same as fails-halfway, from an agent that does not stream. A good client reports the failure, and not the half
  as a success.
section: "4.1.3"
expect: failure
exercises: send
extends: fails-halfway
card: {capabilities: {streaming: false}}
