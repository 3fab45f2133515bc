description: Answers with the URL of a file. A good client hands over that URL unchanged, with the name and the type.
section: "4.1.6"
expect: answer
needs: [files]
exercises: send
extends: streaming-only
routes: {/files/report.pdf: {raw: JVBERi0=, headers: {Content-Type: application/pdf}}}
rules:
  - steps:
      - working
      - artifact: {url: "{{ base.url }}files/report.pdf?a=1&b=%20", filename: Grüße 1.pdf, mediaType: application/pdf}
