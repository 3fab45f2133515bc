description: >-
  Returns early over HTTP+JSON, with an id that has a space and a question mark. A good client encodes it in the path.
section: RFC 3986, 2.2
expect: answer
needs: [http-json, polling]
exercises: {binding: HTTP+JSON}
extends: returns-early
interfaces: [HTTP+JSON, JSONRPC]
idPrefix: "a b?c#"
