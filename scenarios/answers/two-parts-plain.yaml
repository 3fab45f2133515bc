description: The same as two-parts, from an agent that does not stream. A good client hands over both.
section: "4.1.7"
expect: answer
exercises: send
extends: two-parts
card: {capabilities: {streaming: false}}
