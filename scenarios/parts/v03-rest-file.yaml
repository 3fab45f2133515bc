description: Answers with a file over HTTP+JSON of 0.3. A good client hands over its bytes, and not their base64.
section: A2A 0.3, 3.2.3
expect: either
needs: [files, protocol-0.3, http-json]
exercises: send
extends: file-answer
versions: ["0.3"]
interfaces: [HTTP+JSON]
