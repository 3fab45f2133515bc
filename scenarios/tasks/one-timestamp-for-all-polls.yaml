description: >-
  Returns early, and every status has the same time, as a coarse clock gives. A good client goes by the state.
section: "5.6.1"
expect: answer
needs: [polling]
exercises: send
extends: timestamps-in-seconds
card: {capabilities: {streaming: false}}
actual: {blocking: false}
