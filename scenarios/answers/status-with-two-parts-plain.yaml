description: The same as status-with-two-parts, from an agent that does not stream. A good client hands over both.
section: advice
expect: answer
exercises: send
extends: status-with-two-parts
card: {capabilities: {streaming: false}}
