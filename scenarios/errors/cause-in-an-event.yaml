description: Refuses a stream with an event that says why. A good client reports its code or its words.
section: advice
expect: failure
needs: [error-detail]
exercises: fault
extends: stream-refused-in-an-event
errorMentions: [out of paper, "-32603", Internal]
