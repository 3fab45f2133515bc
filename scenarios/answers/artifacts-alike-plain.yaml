description: The same as artifacts-alike, from an agent that does not stream. A good client hands over both.
section: "4.1.7"
expect: answer
exercises: send
extends: artifacts-alike
card: {capabilities: {streaming: false}}
