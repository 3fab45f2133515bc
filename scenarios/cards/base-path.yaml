description: Its base URL has a path. A good client looks for the card under that path.
tags: [field]
section: advice
expect: either
needs: [base-path]
exercises: card
extends: streaming-only
discovery: {paths: [/teams/birds/.well-known/agent-card.json]}
interfaces:
  - {binding: JSONRPC, path: /teams/birds/}
  - {binding: HTTP+JSON, path: /teams/birds/rest}
