description: Takes only PDF by default, but one skill takes text. A good client looks at the skills before it refuses.
section: "4.4.5"
expect: answer
exercises: card
extends: streaming-only
card:
  defaultInputModes: [application/pdf]
  skills: [{id: chat, inputModes: [text/plain]}]
rules: [{skill: chat}]
