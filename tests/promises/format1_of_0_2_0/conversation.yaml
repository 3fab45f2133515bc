extends: full
expect: either
exercises: [card, send, fault, {operation: GetTask}]
actual: {cancel: refused, versionHeader: ignored}
webhooks: {sign: false, challenge: false}
routes:
  /bytes: {raw: aGVsbG8=, headers: {Content-Type: text/plain}}
rules:
  - when: {regex: 'my name is (?P<name>\w+)'}
    remember: {name: "{{ match.name }}"}
    reply: {text: "Hello, turn {{ context.turn }}", extensions: [urn:a], referenceTaskIds: [t-1]}
  - when: {equals: who am i, memory: {name: Ann}, turn: 2}
    reply: "{{ memory.name }} by {{ call.method }}"
  - when: {text: book, rpcMethod: SendMessage}
    taskMetadata: {desk: 4}
    steps:
      - {status: working, eventMetadata: {step: 1}}
      - status: input-required
        text: Shall I?
        keepOpen: false
        rules:
          - when: {equals: "yes"}
            steps: [artifact: Booked]
