description: Speaks only HTTP+JSON, and sends webhooks. A good client gives its webhook over this binding too.
section: "11.3.3"
expect: either
needs: [http-json, webhooks, protocol-1.0]
exercises: notified
extends: webhooks-on-offer
interfaces: [HTTP+JSON]
versions: ["1.0"]
