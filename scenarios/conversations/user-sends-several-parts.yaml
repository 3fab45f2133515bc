description: The user's message has two texts and two data parts. A good client sends all four.
section: "4.1.4"
expect: either
needs: [data]
exercises: send
extends: streaming-only
card: {defaultInputModes: [text/plain, application/json]}
actual: {inputModes: ["*/*"]}
turns:
  - parts: [Compare this, data: {price_in_euro: 9}, with that, data: {price_in_euro: 12}]
