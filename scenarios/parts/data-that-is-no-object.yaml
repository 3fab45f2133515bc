description: Its data parts are a list, a text and a number, which 1.0 allows. A good client hands over each.
section: "4.1.6"
expect: answer
needs: [data, protocol-1.0]
exercises: send
extends: streaming-only
versions: ["1.0"]
rules:
  - steps:
      - working
      - artifact: {parts: [data: [1, 2], data: heron, data: 11]}
