description: The same as keys-reversed, from an agent that does not stream. A good client takes any order.
section: RFC 8259, 4
expect: answer
exercises: send
extends: keys-reversed
card: {capabilities: {streaming: false}}
