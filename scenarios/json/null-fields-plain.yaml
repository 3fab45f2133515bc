description: The same as null-fields, from an agent that does not stream. A good client reads null as absent.
section: ProtoJSON, Presence and default values
expect: answer
needs: [protocol-1.0]
exercises: send
extends: null-fields
card: {capabilities: {streaming: false}}
