"""The fault stage, which every request passes once.

`trigger` decides which of a scenario's faults are due, and settles conflicts between them. `stack` runs the hooks of
the winners, in order. Neither knows any effect by name: those are in `scenario.effects`.
"""
