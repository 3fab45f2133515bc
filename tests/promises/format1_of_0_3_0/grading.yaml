description: Has the keys that format 1 gained with release 0.3.0.
tags: [ours, since-0.3]
extends: streaming-only
expect: either
exercises: [send, {operation: GetTask}]
turns: [Book a table, {text: Write a report, cancelAfter: 500ms}, {parts: [This, data: {n: 1}]}]
errorMentions: [out of paper, "-32603"]
section: "3.4.3"
idPrefix: "ours-"
realOauthPaths: {tokenUrl: /login/token}
tasks:
  - {id: report-1, state: working}
rules:
  - when: {like: "Book a table, ref <uuid>"}
    reply: "Booked under {{ match.uuid }}."
  - when: {query: {debug: "1"}}
    unexpected: true
  - steps: [working, hold]
    onCancel: [{status: canceled, text: Stopped.}]
faults:
  - {when: {operation: GetTask}, json: nulls}
  - sse: {space: false, oneWrite: true, end: ["data: [DONE]"], truncate: 9}
