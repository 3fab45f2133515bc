"""The kinds of client: a `command` for each job, a `driver` for many, and a Python `function`."""
