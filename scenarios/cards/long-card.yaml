description: Its card has over 100 kB. A good client has no small limit on a card.
section: "4.4.1"
expect: answer
exercises: card
extends: streaming-only
discovery:
  patch: {description: "{{ 'It counts herons at dawn. ' * 5000 }}"}
