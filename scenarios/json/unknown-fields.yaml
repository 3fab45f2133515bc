description: The card and each task have a field from a later version. A good client ignores what it does not know.
tags: [versions]
section: "5.7"
expect: answer
exercises: send
extends: emissar
discovery:
  patch: {futureField: {since: "1.1"}}
faults:
  - when: {operation: SendMessage, version: "1.0"}
    patch: {task: {futureField: {since: "1.1"}}}
  - when: {operation: GetTask, version: "1.0"}
    patch: {futureField: {since: "1.1"}}
  - when: {operation: [SendMessage, GetTask], version: "0.3", binding: JSONRPC}
    patch: {futureField: {since: "1.1"}}
