description: >-
  Refuses with a code of its own, and with details of its own type. A good client reports that code or its words.
section: JSON-RPC 2.0, 5.1
expect: failure
needs: [error-detail]
exercises: fault
extends: emissar
errorMentions: [out of paper, "-32050"]
faults:
  - when: {operation: [SendMessage, SendStreamingMessage]}
    error: {code: -32050, message: The agent is out of paper., data: [{"@type": example.com/Tray, number: 2}]}
