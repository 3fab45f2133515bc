description: Answers the first message with a proxy's page. A good client takes its user's next one.
section: advice
expect: answer
needs: [recovery]
exercises: send
extends: emissar
actual: {inputModes: ["*/*"]}
turns: [Name a bird, Try once more]
faults:
  - when: {text: Name a bird}
    http: {status: 400, body: "<html><h1>Bad Request</h1></html>"}
