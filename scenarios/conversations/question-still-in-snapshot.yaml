description: >-
  The stream of the answer opens with the Task still at its question, as the Python server sends it. A good client
  reads on.
tags: [field]
section: "3.4.3"
expect: either
needs: [quirks, questions, streaming]
exercises: {operation: SendStreamingMessage}
extends: answer-a-question
turns: [Book a table, Monday]
faults:
  - when: {text: Monday, version: "1.0"}
    events: {at: task, patch: {status: {state: TASK_STATE_INPUT_REQUIRED}}}
  - when: {text: Monday, version: "0.3", binding: JSONRPC}
    events: {at: task, patch: {status: {state: input-required}}}
