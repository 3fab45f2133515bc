description: Prefers HTTP+JSON, and the user gives up. A good client posts to the task's :cancel.
section: "11.3.2"
expect: either
needs: [cancel, http-json]
exercises: {binding: HTTP+JSON}
extends: user-cancels
interfaces: [HTTP+JSON, JSONRPC]
turns: [{text: Write a long report, cancelAfter: 500ms}]
