description: The same as data-in-status, from an agent that does not stream. A good client hands over that data.
section: advice
expect: answer
needs: [data]
exercises: send
extends: data-in-status
card: {capabilities: {streaming: false}}
