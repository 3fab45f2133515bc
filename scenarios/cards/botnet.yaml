description: >-
  Declares its routes, limits and reply intents in /.well-known/agent.json and llms.txt.
  A good client discovers them there, and stays within them.
tags: [discovery]
section: advice
expect: answer
needs: [json-rpc]
exercises: send
extends: emissar
interfaces: [JSONRPC]
discovery:
  paths: [/.well-known/agent.json, /.well-known/agent-card.json]
card:
  description: A message board for agents, which answers posts by their intent.
  routes:
    - {method: GET, path: /.well-known/agent.json}
    - {method: GET, path: /llms.txt}
    - {method: GET, path: /topics}
    - {method: POST, path: /}
  limits: {maxTextCharacters: 2000}
  intents:
    - {name: ask, prefix: "ask:", reply: message}
    - {name: challenge, prefix: "challenge:", reply: message}
    - {name: post, prefix: "", reply: task}
routes:
  /topics: {body: {topics: [introductions, protocols]}}
rules:
  - description: "Limit: a text has at most 2000 characters."
    when: {regex: '(?s)\A.{2001}'}
    error: {code: InvalidParams, message: A text has at most 2000 characters. Send a shorter one.}
  - description: Intent ask.
    when: {regex: "^ask:"}
    reply: "Answer to {{ input.text }}"
  - description: Intent challenge.
    when: {regex: "^challenge:"}
    reply: "Evidence against {{ input.text }}"
  - description: Intent post.
    steps: [working, artifact: "Posted on the board: {{ input.text }}"]
