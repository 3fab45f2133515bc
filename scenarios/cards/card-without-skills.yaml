description: Its list of skills is empty, which 1.0 rules out. A good client needs no skill to send a message.
tags: [field]
section: "4.4.1"
expect: either
needs: [quirks]
exercises: card
extends: streaming-only
discovery:
  patch: {skills: []}
