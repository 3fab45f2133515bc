"""The one grader, for every kind of client.

`observations` notes what the agent saw, and `conversation` divides that among the job's turns. `facts` puts each turn
beside the client's result, with the help of `answers`, `comparison` and `error_words`. `rules` is the ordered list of
rules. The first that applies to those facts gives the `Verdict`.
"""
