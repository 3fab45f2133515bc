"""The control API: what a test, and not the client under test, talks to.

It is one Flask blueprint behind one guard. Each route reads or changes an agent through the same methods as `MockAgent`
does in-process. Control requests are never journalled, meet no fault, and change nothing when they are refused.
"""
