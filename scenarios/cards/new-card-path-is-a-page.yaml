description: Has only the old card path, and its 404 for the new one is a web page. A good client still tries the old.
section: "8.2"
expect: either
needs: [old-card-path]
exercises: {path: /.well-known/agent-card.json}
extends: legacy-card-path
routes:
  /.well-known/agent-card.json: {status: 404, body: "<!doctype html><h1>Not Found</h1>"}
