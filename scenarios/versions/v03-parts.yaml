description: Speaks only 0.3, takes a file and data, and gives them back. A good client translates both ways.
section: A2A 0.3, 6.5
expect: either
needs: [protocol-0.3, files, data]
exercises: send
extends: user-sends-data-and-file
versions: ["0.3"]
turns:
  - parts: [File this, {data: {folder: birds}}, {raw: iVBORw0KGgo=, filename: bird.png, mediaType: image/png}]
rules:
  - steps: [{artifact: {parts: [{data: {filed: true}}, {raw: AAEC/w==, filename: a.bin, mediaType: image/png}]}}]
