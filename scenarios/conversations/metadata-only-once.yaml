description: The user's first message has metadata. A good client sends it only with that one.
section: advice
expect: answer
needs: [metadata, context]
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns:
  - {text: Name a bird, metadata: {trace_id: "007", limits: {depth: 2, strict: false}}}
  - And another
