description: Answers a cancel with a task that is still working. A good client checks the state that comes back.
tags: [field]
extends: streaming-only
actual: {cancel: ignored}
pace: clock
rules:
  - steps: [working, wait: 2s, artifact]
