description: The user's message has a data part and a file. A good client sends both.
section: "4.1.6"
expect: either
needs: [files, data]
exercises: send
extends: streaming-only
card: {defaultInputModes: [text/plain, application/json, image/png]}
actual: {inputModes: ["*/*"]}
turns:
  - parts: [File this, data: {folder: birds}, {raw: iVBORw0KGgo=, filename: bird.png, mediaType: image/png}]
