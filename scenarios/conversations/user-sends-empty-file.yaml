description: The user's message has a file with no bytes, beside an ordinary one. A good client sends both.
tags: [parts]
section: "4.1.6"
expect: either
needs: [files]
exercises: send
extends: user-sends-file
turns:
  - parts:
      - Compare these
      - {raw: RG9uZS4K, filename: run.log, mediaType: text/plain}
      - {raw: "", filename: errors.log, mediaType: text/plain}
