description: The user's text starts with an indented line. A good client keeps the indentation.
tags: [field]
section: advice
expect: answer
exercises: send
extends: streaming-only
turns: ["    return 1\n\nWhy is this line indented?"]
