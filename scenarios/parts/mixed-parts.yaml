description: Its artifact has data, text, a file and more text, in that order. A good client hands over all four.
section: "4.1.7"
expect: answer
needs: [files, data]
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - artifact:
          parts:
            - {data: {count: 11}, mediaType: application/json}
            - Eleven herons.
            - {raw: AAEC/w==, filename: count.bin, mediaType: application/octet-stream}
            - They left at dawn.
