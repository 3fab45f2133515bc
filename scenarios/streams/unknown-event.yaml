description: Sends an event of a kind from a later version. A good client passes over it.
section: "5.7"
expect: either
needs: [quirks, streaming]
exercises: fault
extends: streaming-only
faults:
  - when: {version: "1.0"}
    events: {at: working, after: {result: {progressUpdate: {percent: 50}}}}
  - when: {version: "0.3"}
    events: {at: working, after: {result: {kind: progress-update, percent: 50}}}
