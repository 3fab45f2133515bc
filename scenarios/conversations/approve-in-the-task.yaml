description: Asks for authorization, and the user replies. A good client sends that reply to the same task.
section: "7.6.2"
expect: either
needs: [questions]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Read my calendar, I have approved it]
rules:
  - steps:
      - {status: auth-required, text: Approve access first.}
      - artifact: You are free all week.
