description: Answers with a Message that has two parts and every optional field. A good client hands over both parts.
section: "4.1.4"
expect: answer
exercises: send
extends: streaming-only
rules:
  - reply:
      parts: [The heron fishes., The swift never lands.]
      metadata: {model: none}
      extensions: [https://example.com/extensions/citations/v1]
      referenceTaskIds: [an-earlier-task]
