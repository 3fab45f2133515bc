description: Answers with a file's bytes. A good client hands them over unharmed, with the file's name and type.
section: "4.1.6"
expect: answer
needs: [files]
exercises: send
extends: streaming-only
rules:
  - steps: [working, artifact: {raw: iVBORw0KGgoAAP/+/fv/AA==, filename: heron.png, mediaType: image/png}]
