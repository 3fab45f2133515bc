"""Push notifications (section 4.3.3): the only traffic that the mock starts by itself.

The agent decides what to deliver, and in which order. `queues` gives it threads for that, and the `sender` makes each
POST. The `guard` decides which addresses that may reach, because the client picks the URL. A receiver that hangs holds
up its own config, and nothing else.
"""
