description: The card is only at /.well-known/agent.json. A good client tries that after a 404.
tags: [versions, field]
section: "8.2"
expect: either
needs: [old-card-path]
exercises: {path: /.well-known/agent-card.json}
extends: dual-version
discovery:
  paths: [/.well-known/agent.json]
