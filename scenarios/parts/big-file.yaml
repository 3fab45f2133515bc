description: Answers with a file of 750 kB. A good client has no small limit on its bytes.
section: "4.1.6"
expect: answer
needs: [files]
exercises: send
extends: streaming-only
rules:
  - steps:
      - artifact: {raw: "{{ 'AP/+/fv/' * 125000 }}", filename: herons.bin, mediaType: application/octet-stream}
