description: Prefers HTTP+JSON, and asks a question. A good client sends the answer to the same task.
section: "3.4.3"
expect: answer
needs: [http-json, questions]
exercises: {binding: HTTP+JSON}
extends: answer-a-question
interfaces: [HTTP+JSON, JSONRPC]
turns: [Book a table, Monday]
