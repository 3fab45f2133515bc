description: Its ids are no UUIDs, and have capitals, a slash and a space. A good client sends them back as they came.
tags: [tasks, since-0.3]
section: "3.4.1"
expect: answer
exercises: send
extends: streaming-only
card: {defaultInputModes: [text/plain, "*/*"]}
idPrefix: "Tasks/Nº 7:"
turns: [Book a table, Monday]
rules:
  - steps:
      - {status: input-required, text: "Which day?"}
      - artifact: Booked.
