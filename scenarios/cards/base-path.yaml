description: Under `mockagent check`, its base URL has a path. A good client looks for the card under that path.
tags: [field]
section: advice
expect: either
needs: [base-path]
exercises: card
extends: streaming-only
