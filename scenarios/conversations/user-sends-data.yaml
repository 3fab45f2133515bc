description: The user's message has a data part. A good client sends it with the same values.
tags: [parts]
section: "4.1.6"
expect: either
needs: [data]
exercises: send
extends: streaming-only
card: {defaultInputModes: [text/plain, application/json]}
actual: {inputModes: ["*/*"]}
turns:
  - parts: [Take this order, data: {seats: 2, terrace: false, note: null, dishes: [soup, ""], tip: 0}]
