description: Its modes are the word "text", as in many samples, which is no media type. A good client sends its text.
tags: [field]
section: "4.4.1"
expect: either
needs: [quirks]
exercises: card
extends: streaming-only
actual: {inputModes: ["*/*"], outputModes: ["*/*"]}
discovery:
  patch: {defaultInputModes: [text], defaultOutputModes: [text]}
