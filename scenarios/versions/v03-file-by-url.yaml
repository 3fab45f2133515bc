description: Speaks only 0.3, takes a file by its URL, and gives one back. A good client translates `uri` both ways.
section: A2A 0.3, 6.6
expect: either
needs: [protocol-0.3, files]
exercises: send
extends: user-sends-a-url
versions: ["0.3"]
turns:
  - parts: [Read this, {url: "{{ base.url }}menu.csv", filename: menu.csv, mediaType: text/csv}]
rules:
  - steps: [{artifact: {url: "{{ base.url }}menu.csv", filename: copy.csv, mediaType: text/csv}}]
