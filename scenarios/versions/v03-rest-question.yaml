description: Speaks only HTTP+JSON of 0.3, returns early, and asks back. A good client polls and answers under /v1.
section: A2A 0.3, 3.5.6
expect: either
needs: [protocol-0.3, http-json, polling, questions]
exercises: send
extends: v03-question-while-polled
interfaces: [HTTP+JSON]
turns: [Book a table, Monday]
