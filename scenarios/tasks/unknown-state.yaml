description: One status has the state that stands for unknown. A good client does not take that for the end.
section: "4.1.3"
expect: either
needs: [quirks, streaming]
exercises: fault
extends: streaming-only
faults:
  - when: {version: "1.0"}
    events: {at: working, patch: {status: {state: TASK_STATE_UNSPECIFIED}}}
  - when: {version: "0.3", binding: JSONRPC}
    events: {at: working, patch: {status: {state: unknown}}}
