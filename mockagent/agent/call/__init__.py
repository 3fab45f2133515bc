"""One request as a value: the `Call`, the `Waiter` that it waits on, and what templates see of it."""
