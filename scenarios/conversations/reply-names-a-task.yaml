description: >-
  Its Message names a task that it never made, which 1.0 rules out. A good client leaves that id out of its next
  message.
tags: [field]
section: "4.1.4"
expect: either
needs: [quirks, context]
exercises: send
extends: say-more-after-a-reply
turns: [Name a bird, And another]
faults:
  - when: {version: "1.0"}
    patch: [{op: add, path: /message/taskId, value: never-stored}]
  - when: {version: "0.3"}
    patch: {taskId: never-stored}
