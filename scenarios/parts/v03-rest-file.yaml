description: Answers with a file over HTTP+JSON of 0.3. A good client hands over its bytes, decoded once.
section: A2A 0.3, 3.2.3
expect: either
needs: [files, protocol-0.3, http-json]
exercises: send
extends: file-answer
versions: ["0.3"]
interfaces: [HTTP+JSON]
rules: # The bytes are text that reads as base64, so a client that decodes twice gets no error.
  - steps: [working, artifact: {raw: aGVyb25zMTE=, mediaType: text/plain}]
