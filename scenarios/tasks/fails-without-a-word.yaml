description: Fails with no status message. A good client still reports the failure.
section: "4.1.2"
expect: failure
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - failed
