description: Takes a file whose media type has a charset, and gives one back. A good client passes both types on whole.
section: "4.1.6"
expect: either
needs: [files]
exercises: send
extends: user-sends-a-url
turns:
  - parts: [Read this, {raw: YSxiCg==, filename: "Menü 1.csv", mediaType: "text/csv; charset=utf-8"}]
rules:
  - steps: [{artifact: {raw: e30=, filename: menu, mediaType: "application/ld+json; charset=utf-8"}}]
