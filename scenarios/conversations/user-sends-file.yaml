description: The user's message has a file. A good client sends its bytes unharmed, with its name and type.
tags: [parts]
section: "4.1.6"
expect: either
needs: [files]
exercises: send
extends: streaming-only
card: {defaultInputModes: [text/plain, image/png]}
actual: {inputModes: ["*/*"]}
turns:
  - parts: [Which bird is this, {raw: iVBORw0KGgoAAP/+/fv/AA==, filename: bird.png, mediaType: image/png}]
