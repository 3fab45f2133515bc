description: The Content-Type of its card and its replies has a charset. A good client compares only the type.
section: RFC 9110, 8.3.1
expect: answer
exercises: send
extends: emissar
faults:
  - when: {operation: [GetAgentCard, SendMessage, GetTask]}
    wire: {headers: {Content-Type: application/json;charset=UTF-8}}
