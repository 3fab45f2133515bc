description: The card is only at /.well-known/agent.json. A good client tries that after a 404.
tags: [versions, field]
expect: either
exercises: card
extends: dual-version
discovery:
  paths: [/.well-known/agent.json]
