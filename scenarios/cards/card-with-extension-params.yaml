description: Lists two extensions that are not required, one with params and no flag. A good client ignores both.
section: "4.4.4"
expect: answer
exercises: card
extends: streaming-only
card:
  capabilities:
    extensions:
      - {uri: "https://example.com/extensions/a/v1", params: {depth: 2, modes: [a, b]}}
      - {uri: "https://example.com/extensions/b/v1", required: false}
