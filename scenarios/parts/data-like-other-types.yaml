description: >-
  Its data has text that looks like numbers, dates and JSON, beside real numbers. A good client converts none.
section: "4.1.6"
expect: answer
needs: [data]
exercises: send
extends: streaming-only
rules:
  - steps:
      - artifact:
          data:
            texts: ["007", "1.50", "true", "null", "2026-01-31T09:00:00Z", '{"a": 1}', 鷺]
            numbers: [-3, 0.1, 1769850000123, 2.5e-7]
            nested: [[{größe: [1, [2]]}]]
