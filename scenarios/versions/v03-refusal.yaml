description: Speaks only 0.3, and refuses the message. A good client reports that error's code or its words.
section: A2A 0.3, 8
expect: failure
needs: [protocol-0.3, error-detail]
exercises: fault
extends: send-refused
versions: ["0.3"]
errorMentions: [out of paper, "-32603", Internal]
