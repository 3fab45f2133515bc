description: >-
  Its task has metadata, with words of the protocol in it. A good client takes none of it for the state or the answer.
section: "4.1.1"
expect: answer
exercises: send
extends: streaming-only
rules:
  - taskMetadata: {state: failed, text: not this, usage: {tokens: 12, cached: null}}
