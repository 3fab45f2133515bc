description: Has the keys that format 1 gained with release 0.4.0.
tags: [ours, since-0.4]
extends: full
expect: answer
needs: [shared-client, base-path, questions]
answer: Booked.
turns: [{text: Book a table, metadata: {trace: "007"}}]
others:
  - turns: [Call a taxi]
  - {agent: emissar, turns: [Order a cake]}
together: true
rules:
  - when: {metadata: {trace: "007"}}
    reply: Traced.
  - reply: Booked.
faults:
  - webhook: no-token
