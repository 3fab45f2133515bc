description: Speaks only 0.3, and needs a bearer token. A good client reads the scheme in that version's form.
section: A2A 0.3, 5.5
expect: either
needs: [protocol-0.3, bearer]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: bearer
versions: ["0.3"]
