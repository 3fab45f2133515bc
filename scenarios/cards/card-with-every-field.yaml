description: Its card has every optional field, several skills and text that is not ASCII. A good client reads it.
section: "4.4.1"
expect: answer
exercises: card
extends: streaming-only
card:
  name: Grüße 鷺
  provider: {organization: Example, url: "https://example.com/"}
  documentationUrl: https://example.com/docs
  iconUrl: https://example.com/icon.png
  skills:
    - {id: count, tags: [birds, maths], examples: [How many, Count them], inputModes: [text/plain], outputModes: [text/plain]}
    - {id: draw, inputModes: [image/png, image/jpeg], outputModes: [image/png]}
