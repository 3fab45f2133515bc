description: Streams to two users at the same time, under one artifact id. A good client keeps the two answers apart.
section: advice
expect: answer
needs: [shared-client]
exercises: send
extends: streaming-only
turns: ["Where is my parcel?"]
others:
  - turns: ["Where is my letter?"]
together: true
rules:
  - when: {text: parcel}
    steps: [{artifact: {id: a, text: "Your parcel "}}, hold, {artifact: {id: a, append: true, text: is in Rome.}}]
  - steps: [{artifact: {id: a, text: "The letter "}}, hold, {artifact: {id: a, append: true, text: is in Pisa.}}]
