description: Its input and output modes are wildcards. A good client sees that they cover text.
tags: [cards]
section: "4.4.1"
expect: answer
exercises: card
extends: streaming-only
card: {defaultInputModes: ["text/*"], defaultOutputModes: ["*/*"]}
