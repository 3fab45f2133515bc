description: >-
  The user's message has a data part that is empty, and one with empty values. A good client sends both as they are.
tags: [parts]
section: "4.1.6"
expect: either
needs: [data]
exercises: send
extends: user-sends-several-parts
turns:
  - parts: [Clear the form, data: {}, data: {note: "", agreed: false, extras: []}]
