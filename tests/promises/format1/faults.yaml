# Every trigger and effect.
extends: full
faults:
  - when: {text: busy}
    skip: 1
    times: 1
    probability: 1
    http: {status: 429, headers: {Retry-After: 1}, body: Slow down}
  - when: {text: slow}
    delay: {before: 1ms, each: 1ms}
  - when: {text: late}
    error: {code: Internal, message: Too late, afterEvents: 2}
  - when: {text: framed}
    error: {code: -32050, as: event}
  - when: {text: early}
    drop: {afterEvents: 2, how: close, task: finishes}
  - when: {text: short}
    drop: {afterBytes: 10, how: close}
  - when: {text: awkward}
    sse: {newline: crlf, comments: true, multiline: true, fields: true, chunkBytes: 7, padTo: 20}
  - when: {text: patched}
    patch: {task: {history: null, extra: "{{ input.text }}"}}
  - when: {state: working}
    webhook: duplicate
  - when: {text: switch}
    switch: {extends: emissar}
