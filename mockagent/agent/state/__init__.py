"""What an agent holds between requests: the `State` that a reset forgets, and the scenario that is served."""
