description: Ends its stream with a status that is final and still working. A good client goes by the state, and polls.
section: A2A 0.3, 7.2.2
expect: either
needs: [quirks, reconnect, protocol-0.3, json-rpc]
exercises: fault
extends: streaming-only
versions: ["0.3"]
interfaces: [JSONRPC]
faults:
  - when: {operation: SendStreamingMessage}
    events: {at: working, patch: {final: true}}
  - when: {operation: SendStreamingMessage}
    drop: {afterEvents: 2, how: close}
