description: Under `mockagent check`, its base URL has a path. A good client looks for the card under that path.
tags: [cards, field, since-0.4]
section: advice
expect: either
needs: [base-path]
exercises: card
extends: streaming-only
