description: Its answer has over 1 MB, in one event. A good client has no small limit on a line or a text.
tags: [field]
section: "4.1.6"
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - artifact:
          parts:
            - "{{ 'Eleven herons left at dawn. ' * 20000 }}"
            - "{{ 'The swift never lands. ' * 25000 }}The end."
