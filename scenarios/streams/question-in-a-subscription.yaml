description: Its stream breaks, and a subscription stays open at its question. A good client asks its user at once.
tags: [conversations]
section: "3.1.6"
expect: either
needs: [reconnect, questions]
exercises: fault
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: [Book a table, Monday]
rules:
  - steps: [working, {status: input-required, text: "Which day?"}, {artifact: The table is booked.}]
faults:
  - when: {operation: SendStreamingMessage, turn: 1}
    drop: {afterEvents: 2, how: close}
