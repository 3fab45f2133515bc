description: Answers with bytes that have no name and no media type. A good client needs neither.
section: "4.1.6"
expect: answer
needs: [files]
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {raw: AAEC/w==}
