description: >-
  Returns early, and a poll finds that it needs authorization. A good client stops polling, and shows the request.
section: "7.6.2"
expect: either
needs: [questions, polling]
exercises: send
extends: returns-early
actual: {inputModes: ["*/*"]}
turns: [Read my calendar, Approved]
rules:
  - steps:
      - working
      - {status: auth-required, text: "Approve access to your calendar, then reply to this task."}
      - artifact: Your calendar is free all week.
