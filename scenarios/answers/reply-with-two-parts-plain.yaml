description: The same as reply-with-two-parts, from an agent that does not stream. A good client hands over both parts.
section: "4.1.4"
expect: answer
exercises: send
extends: reply-with-two-parts
card: {capabilities: {streaming: false}}
