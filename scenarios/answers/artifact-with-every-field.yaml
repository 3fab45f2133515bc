description: Its artifact and its part have every optional field. A good client takes none of them for content.
section: "4.1.7"
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - artifact:
          name: report
          description: What the agent counted
          metadata: {text: not this, final: false}
          extensions: [https://example.com/extensions/citations/v1]
          parts: [{text: Eleven herons., mediaType: text/markdown, metadata: {lang: en}}]
