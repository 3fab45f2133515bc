description: Its answer is a data part in the final status message. A good client hands over that data.
section: advice
expect: answer
needs: [data]
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - {status: completed, data: {count: 11}}
