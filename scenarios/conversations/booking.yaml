description: A branching conversation to learn from. A good client answers each question with the task's id.
extends: streaming-only
rules:
  - when: {text: my booking, memory: {day: null}}
    reply: You have no booking.
  - when: {text: my booking}
    reply: "Your table is booked for {{ memory.day }}."
  - steps:
      - status: input-required
        text: Which day?
        rules:   # only these answer the follow-up. If none holds, the question is asked again
          - when: {text: sunday}
            steps: [{status: rejected, text: We are closed on Sundays.}]
          - when: {regex: '(?i)(?P<day>(mon|tues|wednes|thurs|fri|satur)day)'}
            remember: {wanted: "{{ match.day }}"}
            steps:
              - status: input-required
                text: "Shall I book {{ match.day }}?"
                rules:
                  - when: {equals: "yes"}
                    remember: {day: "{{ memory.wanted }}", wanted: null}
                    steps: [artifact: "Booked for {{ memory.day }}."]
                  - when: {equals: "no"}
                    steps: [canceled]
