description: Its card and its replies have no Content-Length, and come in small chunks. A good client reads to the end.
section: RFC 9112, 7.1
expect: answer
exercises: send
extends: emissar
rules:
  - steps:
      - working
      - artifact: Grüße vom 鷺 🪶
faults:
  - when: {operation: [GetAgentCard, SendMessage, GetTask]}
    wire: {chunkBytes: 7}
