"""The one grader, for every kind of client.

The agent's model of the client has its requests. `sends` finds the messages among them, and `conversation` divides
those among the job's turns. `facts` puts each turn beside the client's result, with the help of `answers`,
`comparison` and `error_words`. `rules` is the ordered list of rules, and each that applies gives a `Verdict`.
"""
