description: Answers a cancel with a task that is still working. A good client reports the state that came back.
section: "3.1.5"
expect: either
needs: [cancel]
exercises: send
extends: user-cancels
actual: {cancel: ignored}
turns: [{text: Write a long report, cancelAfter: 500ms}]
