description: The same as mixed-parts, from an agent that does not stream. A good client hands over all four.
section: "4.1.7"
expect: answer
needs: [files, data]
exercises: send
extends: mixed-parts
card: {capabilities: {streaming: false}}
