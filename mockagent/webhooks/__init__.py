"""Push notifications (section 4.3.3): the only traffic that the mock starts by itself.

The `listener` reads a push config's events from its task's log, in order, on a thread of its own, and hands each to
the agent's fault stage and journal. The `sender` makes the POST. The `guard` decides which addresses it may reach,
because the client picks the URL. A receiver that hangs holds up its own config, and nothing else.
"""
