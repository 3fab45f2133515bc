description: Knows earlier turns only within one context. A good client keeps the contextId.
tags: [field]
extends: streaming-only
rules:
  - when: {regex: '(?i)my name is (?P<name>\w+)'}
    remember: {name: "{{ match.name }}"}
    reply: "Hello, {{ match.name }}."
  - when: {memory: {name: null}}
    reply: I don't know your name.
  - reply: "Your name is {{ memory.name }}."
