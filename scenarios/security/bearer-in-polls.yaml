description: Needs a bearer token, and returns early. A good client sends the token with its polls too.
tags: [field]
section: "7.3"
expect: answer
needs: [bearer, polling]
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
extends: bearer
card: {capabilities: {streaming: false}}
actual: {blocking: false}
