description: Speaks only HTTP+JSON, takes a file and data, and gives others back. A good client carries them both ways.
section: "4.1.6"
expect: either
needs: [http-json, files, data, protocol-1.0]
exercises: send
extends: v03-parts
interfaces: [HTTP+JSON]
versions: ["1.0"]
turns:
  - parts: [File this, {data: {folder_name: birds}}, {raw: iVBORw0KGgo=, filename: bird.png, mediaType: image/png}]
