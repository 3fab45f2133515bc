description: Its data has null, false, zero, and empty text, lists and objects. A good client keeps each as it is.
section: "4.1.6"
expect: answer
needs: [data]
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {data: {none: null, "no": false, zero: 0, text: "", list: [], map: {}, deep: [[null, {a: -1.5}]]}}
