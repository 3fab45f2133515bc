description: Withdraws streaming after the first task, and its ETag changes. A good client revalidates the card.
tags: [field]
section: "8.6.2"
expect: answer
needs: [card-refresh]
exercises: card-again
extends: streaming-only
discovery: {maxAge: 0}
others: [{turns: [Hello again]}]
faults:
  # The first send arms the change, and still streams. The next send or card fetch meets it.
  - when: {operation: [SendMessage, SendStreamingMessage]}
    switch:
      extends: streaming-only
      discovery: {maxAge: 0}
      faults:
        - when: {operation: [SendMessage, SendStreamingMessage, GetAgentCard]}
          skip: 1
          switch: {extends: emissar, discovery: {maxAge: 0}}
