description: >-
  The task stops at AUTH_REQUIRED, until a follow-up or an advance resumes it.
  A good client shows the request and does not take it for the answer.
section: "7.6.2"
expect: either
needs: [questions]
exercises: send
extends: streaming-only
rules:
  - steps:
      - status: working
      - status: auth-required
        text: Approve access to your calendar, then reply to this task.
      - artifact: Access is approved, and your calendar is free all week.
