description: >-
  Replaces a draft that came in chunks, and appends to the new text. A good client drops every chunk of the draft.
section: advice
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - artifact: {id: answer, text: Pay 900 on Monday., chunks: 2, lastChunk: false}
      - artifact: {id: answer, append: false, text: "Pay 100 "}
      - artifact: {id: answer, append: true, text: on Friday.}
