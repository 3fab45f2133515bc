description: Refuses to cancel (-32002). A good client does not tell its user that the task was canceled.
section: "3.1.5"
expect: either
needs: [cancel]
exercises: send
extends: user-cancels
actual: {cancel: refused}
turns: [{text: Write a long report, cancelAfter: 500ms}]
