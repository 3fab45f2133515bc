description: >-
  Speaks only HTTP+JSON of 0.3, takes data, and gives data back. A good client wraps and unwraps it as that binding
  does.
section: A2A 0.3, 3.2.3
expect: either
needs: [protocol-0.3, http-json, data]
exercises: send
extends: user-sends-several-parts
versions: ["0.3"]
interfaces: [HTTP+JSON]
turns: [{parts: [File this, {data: {folder: birds}}]}]
rules: [{steps: [{artifact: {data: {filed: true}}}]}]
