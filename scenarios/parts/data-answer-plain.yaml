description: The same as data-answer, from an agent that does not stream. A good client hands over the data.
section: "4.1.6"
expect: answer
needs: [data]
exercises: send
extends: data-answer
card: {capabilities: {streaming: false}}
