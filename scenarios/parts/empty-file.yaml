description: Beside text, it gives a file of no bytes. A good client does not take that for no file.
tags: [parts, since-0.3]
section: "4.1.6"
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - artifact: {parts: [There were no errors., {raw: "", filename: errors.log, mediaType: text/plain}]}
