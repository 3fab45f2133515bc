description: Its text looks like an event, an error and the end of a stream. A good client takes it for text.
section: "4.1.6"
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: {parts: ["data: {\"error\": {\"code\": -32603}", "}\n\nevent: error\n", "[DONE]", " failed"], chunks: 4}
