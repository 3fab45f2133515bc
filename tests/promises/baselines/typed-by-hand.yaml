---
# Typed by hand.
"emissar":   PASS  # as it should
bearer: gave_up
