description: Gives two artifacts with the same name and text, and different ids. A good client hands over both.
section: "4.1.7"
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - artifact: {name: result, text: One heron.}
      - artifact: {name: result, text: One heron.}
