description: One of its files has no bytes. A good client does not take that for no file.
section: "4.1.6"
expect: answer
needs: [files]
exercises: send
extends: streaming-only
rules:
  - steps:
      - artifact:
          parts:
            - There were no errors.
            - {raw: RG9uZS4K, filename: run.log, mediaType: text/plain}
            - {raw: "", filename: errors.log, mediaType: text/plain}
