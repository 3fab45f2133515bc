description: Takes only PDFs (-32005). A good client reads the input modes and sends it no text.
section: "3.1.1"
expect: failure
exercises: [card, {operation: [SendMessage, SendStreamingMessage]}]
card:
  defaultInputModes: [application/pdf]
  skills:
    - id: read-pdf
      name: Read a PDF
      description: Acknowledges a PDF file.
      tags: [documents]
      inputModes: [application/pdf]
      outputModes: [text/plain]
