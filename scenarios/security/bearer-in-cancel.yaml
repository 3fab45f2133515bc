description: Needs a bearer token, and the user gives up. A good client sends the token with its cancel too.
section: "7.3"
expect: either
needs: [cancel, bearer]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: bearer
turns: [{text: Write a long report, cancelAfter: 500ms}]
rules:
  - steps:
      - working
      - wait: 2s
      - artifact: The report is done.
