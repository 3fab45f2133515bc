description: The user's message has the URL of a file. A good client sends it as a file part, with its name and type.
section: "4.1.6"
expect: either
needs: [files]
exercises: send
extends: streaming-only
card: {defaultInputModes: [text/plain, text/csv]}
actual: {inputModes: ["*/*"]}
routes: {/menu.csv: {raw: YSxiCg==}}
turns:
  - parts: [Read this, {url: "{{ base.url }}menu.csv", filename: menu.csv, mediaType: text/csv}]
