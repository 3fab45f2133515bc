description: >-
  The same as file-by-url, from an agent that does not stream. A good client hands over that URL unchanged, with the
  name and the type.
section: "4.1.6"
expect: answer
needs: [files]
exercises: send
extends: file-by-url
card: {capabilities: {streaming: false}}
