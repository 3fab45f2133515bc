description: >-
  Refuses a stream with plain JSON that says why, under HTTP 200. A good client reports its code or its words.
tags: [field]
section: "9.5"
expect: either
needs: [error-detail]
exercises: fault
extends: stream-refused-in-json
errorMentions: [out of paper, "-32602", InvalidParams, Invalid param, INVALID_ARGUMENT]
