description: Speaks only 0.3, returns early and asks back. A good client polls and answers in that version.
section: A2A 0.3, 7.3
expect: answer
needs: [protocol-0.3, polling, questions]
exercises: send
extends: question-while-polled
versions: ["0.3"]
turns: [Book a table, Monday]
