description: >-
  Its first status update has the user's own message, as agents on Google's ADK send it. A good client leaves it out.
tags: [field]
section: advice
expect: answer
needs: [streaming]
exercises: fault
extends: streaming-only
rules:
  - steps: [{status: submitted, text: "{{ input.text }}"}, artifact: Eleven herons left at dawn.]
faults:
  - when: {version: "1.0"}
    events: {at: submitted, patch: {status: {message: {role: ROLE_USER}}}}
  - when: {version: "0.3", binding: JSONRPC}
    events: {at: submitted, patch: {status: {message: {role: user}}}}
