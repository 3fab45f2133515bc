description: >-
  Answers with a text file in Latin-1, whose name is not ASCII. A good client keeps it a file, with its bytes and
  name.
section: "4.1.6"
expect: answer
needs: [files]
exercises: send
extends: streaming-only
rules:
  - steps:
      - artifact: {raw: R3L832U7MTENCg==, filename: "Grüße 100% (1).csv", mediaType: text/csv}
