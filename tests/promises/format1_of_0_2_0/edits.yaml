extends: streaming-only
rules:
  - steps: [working, {artifact: {text: abcd, chunks: 2}}]
faults:
  - when: {text: edit}
    events:
      - {at: first, omit: true}
      - {at: artifact, repeat: 2, patch: {metadata: {edited: true}}}
      - {at: working, before: {message: Wait}, after: {result: {odd: 1}}}
      - {at: last, after: task}
  - when: {text: envelope}
    wire: {envelope: {id: null, trace: "{{ input.text }}"}, headers: {Cache-Control: private}, gzip: true}
  - when: {text: unterminated}
    wire: {framing: unterminated}
