description: Refuses polls, and its stream and its first subscription both break. A good client subscribes once more.
section: "3.1.6"
expect: either
needs: [resubscribe]
exercises: fault
extends: no-polls-while-running
faults:
  - when: {operation: SubscribeToTask}
    times: 1
    drop: {afterEvents: 2, how: close}
