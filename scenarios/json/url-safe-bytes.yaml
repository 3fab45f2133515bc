description: Writes a file's bytes in URL-safe base64, with no padding. A good client takes both alphabets.
section: ProtoJSON, Representation of each type
expect: answer
needs: [files, protocol-1.0]
exercises: send
extends: streaming-only
versions: ["1.0"]
rules:
  - steps:
      - working
      - artifact: {raw: iVBORw0KGgoAAP/+/fv/AA==, filename: heron.png, mediaType: image/png}
faults:
  - json: url-safe-bytes
