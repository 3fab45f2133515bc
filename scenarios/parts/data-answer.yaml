description: Answers with a data part and no text. A good client hands over the data, and not an empty answer.
section: "4.1.6"
expect: answer
needs: [data]
exercises: send
extends: streaming-only
rules:
  - steps: [working, artifact: {data: {bird: heron, count: 11}}]
