"""`mockagent check` and the `check_client` fixture: run a client against scenarios, and grade it.

`selection` picks the scenarios, and `loader` adapts each to the run. `trial` serves one on a `JobAgent`, and makes
a `Job` for the client. The package `clients` gives that job to a command, a driver or a function, and each ends
as a `ClientRun`. `grading` weighs that against what the agent saw, and says only what the run showed. `baseline` turns
grades into an exit code, and `reports` shows them.
"""
