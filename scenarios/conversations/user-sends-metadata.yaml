description: The user's message has metadata. A good client sends it as it is.
section: advice
expect: answer
needs: [metadata]
exercises: send
extends: streaming-only
turns:
  - {text: Name a bird, metadata: {trace_id: "007", limits: {depth: 2, strict: false}}}
