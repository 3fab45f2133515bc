description: The same as default-fields, from an agent that does not stream. A good client reads them as absent.
section: ProtoJSON, Presence and default values
expect: answer
exercises: send
extends: default-fields
card: {capabilities: {streaming: false}}
