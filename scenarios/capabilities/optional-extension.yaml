description: Offers an extension and works without it. A good client ignores one that it does not know.
section: "4.6"
expect: answer
exercises: send
card:
  capabilities:
    extensions:
      - uri: https://example.com/extensions/citations/v1
        description: Adds sources to an artifact's metadata.
        required: false
rules:
  - when: {extension: https://example.com/extensions/citations/v1}
    steps:
      - status: working
      - artifact:
          metadata:
            https://example.com/extensions/citations/v1: {sources: [https://example.com/source]}
