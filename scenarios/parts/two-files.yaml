description: Gives two files and two data parts in one artifact. A good client hands over all four, in order.
section: "4.1.7"
expect: answer
needs: [files, data]
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - artifact:
          parts:
            - {raw: YSxiCjEsMgo=, filename: a.csv, mediaType: text/csv}
            - {raw: YyxkCjMsNAo=, filename: b.csv, mediaType: text/csv}
            - data: {rows: 1}
            - data: {rows: 2}
