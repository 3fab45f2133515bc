"""`mockagent check` and the `check_client` fixture: run a client against scenarios, and grade it.

`selection` picks the scenarios, and `staging` adapts each to the run. A `Trial` is one of them on an agent of its own.
The client is a command (`process`) or a function (`function`), and either ends as a `Ran`. `grade` weighs that against
what the agent saw, and says only what the run showed. `baseline` turns grades into an exit code, and
`reports` shows them.
"""
