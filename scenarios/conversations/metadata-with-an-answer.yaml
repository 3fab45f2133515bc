description: Asks back, and only the user's answer has metadata. A good client sends it with that answer.
section: advice
expect: answer
needs: [metadata, questions]
exercises: send
extends: answer-a-question
card: {capabilities: {streaming: false}}
turns: [Book a table, {text: Monday, metadata: {channel: phone}}]
