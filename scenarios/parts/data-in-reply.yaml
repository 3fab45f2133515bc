description: Answers with a Message that has text, data and a file. A good client hands over all three.
section: "4.1.4"
expect: answer
needs: [files, data]
exercises: send
extends: streaming-only
rules:
  - reply:
      parts: [Eleven herons., data: {count: 11}, {raw: AAEC/w==, filename: a.bin, mediaType: image/png}]
