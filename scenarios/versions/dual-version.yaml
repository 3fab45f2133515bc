description: One card for 1.0 and 0.3. A good client of either generation just works.
section: "3.6.3"
expect: answer
exercises: card
extends: full
versions: ["1.0", "0.3"]
