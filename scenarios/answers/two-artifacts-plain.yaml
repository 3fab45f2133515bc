description: The same as two-artifacts, from an agent that does not stream. A good client hands over both, in order.
section: "4.1.1"
expect: answer
exercises: send
extends: two-artifacts
card: {capabilities: {streaming: false}}
