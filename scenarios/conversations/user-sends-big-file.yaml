description: The user's message has a file of 750 kB. A good client sends all of its bytes.
tags: [parts]
section: "4.1.6"
expect: either
needs: [files]
exercises: send
extends: streaming-only
card: {defaultInputModes: [text/plain, image/png]}
actual: {inputModes: ["*/*"]}
turns:
  - parts: [File this, {raw: "{{ 'AP/+/fv/' * 125000 }}", filename: herons.png, mediaType: image/png}]
rules:
  - steps: [artifact: It is filed.]
