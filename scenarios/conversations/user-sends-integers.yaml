description: >-
  The user's data has whole numbers. A good client does not write them with a fraction, which some agents refuse.
tags: [field]
section: advice
expect: either
needs: [integers]
exercises: integers
extends: user-sends-data
turns:
  - parts: [Take this order, {data: {seats: 2, table: 1769850000123}}]
