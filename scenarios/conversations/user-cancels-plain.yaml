description: >-
  The same as user-cancels, from an agent that does not stream. A good client asks for the task at once, so that it
  can cancel.
section: "3.1.5"
expect: either
needs: [cancel]
exercises: send
extends: user-cancels
card: {capabilities: {streaming: false}}
turns: [{text: Write a long report, cancelAfter: 500ms}]
