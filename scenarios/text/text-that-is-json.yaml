description: Its whole text is a JSON document. A good client hands it over as the text that it is.
section: "4.1.6"
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: '{"text":  "heron", "count": 1.10}'
