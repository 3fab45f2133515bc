description: Its input and output modes are wildcards. A good client sees that they cover text.
section: advice
expect: answer
exercises: card
extends: streaming-only
card: {defaultInputModes: ["text/*"], defaultOutputModes: ["*/*"]}
