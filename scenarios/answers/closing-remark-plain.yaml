description: The same as closing-remark, from an agent that does not stream. A good client hands over the artifact.
section: "3.7"
expect: answer
exercises: send
extends: closing-remark
card: {capabilities: {streaming: false}}
