"""The one grader, for every kind of client.

`observations` notes what the agent saw, and `conversation` divides that among the job's turns. `answers` says what the
agent's answer was. `exact`, `loose` and `parts` hold the client's answer against it. `failure` and `own_doing` grade an
error, `turn` one turn, and `grade` the whole run. Each gives a `Verdict`.
"""
