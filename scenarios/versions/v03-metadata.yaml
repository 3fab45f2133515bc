description: Speaks only 0.3, and the user's message has metadata. A good client sends it in that version too.
section: advice
expect: answer
needs: [protocol-0.3, metadata]
exercises: send
extends: user-sends-metadata
versions: ["0.3"]
turns: [{text: Name a bird, metadata: {trace_id: "007"}}]
