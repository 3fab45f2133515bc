description: One of its appended chunks has two parts. A good client appends both.
section: "4.2.2"
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - artifact: {id: answer, text: "Eleven herons "}
      - artifact: {id: answer, append: true, parts: ["left at dawn. ", "The swift "]}
      - artifact: {id: answer, append: true, text: never lands.}
