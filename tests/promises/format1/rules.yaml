# Every key of rules, steps, content and `when`, and the template variables.
name: frozen-rules
description: Answers by rule.
tags: [frozen]
expect: answer
seed: 7
extends: full
versions: ["1.0", "0.3"]
x-anchors: &shared {metadata: {country: NO, at: 12:30, zip: 01234}}
card:
  defaultInputModes: [text/plain, application/json, image/png]
  capabilities: {extensions: [{uri: "urn:frozen"}]}
  skills: [{id: plain, inputModes: [text/plain]}]
rules:
  - description: A direct reply.
    when: {text: [PING, hallo]}
    reply: {text: "pong to {{ input.text | upper }} in {{ task.contextId }}", <<: *shared}
  - when: {regex: '^\d+$'}
    error: {code: InvalidParams, message: "No numbers, such as {{ input.text }}"}
  - when: {messageId: file-}
    reply:
      parts:
        - {raw: aGVsbG8, filename: a.txt, mediaType: text/plain, metadata: {n: 1}}
        - url: "{{ base.url }}b.png"
        - data: {id: "{{ input.messageId }}", five: "{{ fake.random_int(5, 5) }}"}
  - when: {mediaType: image/*}
    skill: plain
  - when: {extension: "urn:frozen"}
    reply: by extension
  - when: {data: {kind: order, secret: null}}
    reply: {data: "{{ input.data }}"}
  - when: {headers: {X-Team: blue}}
    reply: by header
  - when: {request: {metadata: {lane: 2}}}
    reply: by request
  - when: {binding: rest, path: "/rest/message:*"}
    reply: by binding and path
  - when: {version: 0.3}
    steps: [rejected]
  - when: {operation: SendStreamingMessage, text: chunks}
    steps:
      - working
      - wait: 1ms
      - artifact: {text: abcdef, chunks: 2, id: one, name: Letters, description: Six, metadata: {a: 1}}
      - artifact: {text: g, id: one, append: true, last_chunk: no}
      - artifact
  - when: {text: book}
    steps:
      - {status: input_required, text: Which day?}
      - artifact: "Booked for {{ input.text }} as {{ task.id }}"
  - when: {text: hold}
    steps: [working, hold, failed]
