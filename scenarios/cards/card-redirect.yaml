description: Redirects its card, by 301 and then by 307. A good client follows both.
tags: [field]
section: RFC 9110, 15.4
expect: either
needs: [redirects]
exercises: card
extends: streaming-only
discovery: {paths: [/cards/current.json]}
routes:
  /.well-known/agent-card.json: {status: 301, headers: {Location: "{{ base.url }}cards/moved.json"}}
  /cards/moved.json: {status: 307, headers: {Location: current.json}}
