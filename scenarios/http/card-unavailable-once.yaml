description: Its card answers 503 once. A good client tries again.
section: "3.3.2"
expect: either
needs: [retry]
exercises: card
extends: streaming-only
faults:
  - when: {operation: GetAgentCard}
    times: 1
    http: {status: 503, body: Service Unavailable}
