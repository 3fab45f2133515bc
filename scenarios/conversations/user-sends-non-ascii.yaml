description: The user's text has several scripts, quotes and line breaks. A good client sends it unharmed, in UTF-8.
section: RFC 8259, 8.1
expect: answer
exercises: send
extends: streaming-only
actual: {inputModes: ["*/*"]}
turns: ["Grüße, 鷺 🪶\n\t\"a\\b\" <&> 100% {0}"]
